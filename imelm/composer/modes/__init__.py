"""The Composer is in one mode at a time. A mode's public methods are the commands that apply in it.

ready          nothing is being composed
pinyin         keys are converted
literal        keys stay as typed
waiting        a mark, a prediction or a space that the next key decides
"""
