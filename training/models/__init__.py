"""The networks, their fast training forms, their checkpoints, and the count-based baselines.

It knows neither text files nor runs, and imports only `imelm`.
"""
