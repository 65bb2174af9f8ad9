"""The Composer is in one mode at a time. A mode's public methods are the commands that apply in it.

ready          nothing is being composed
pinyin         keys are converted
focus          one word of the converted sentence is being mended
look_up        keys after v or u find numbers, symbols and characters
literal        keys stay as typed
waiting        a mark, a prediction or a space that the next key decides
"""
