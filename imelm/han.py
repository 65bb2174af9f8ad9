"""Which characters count as Han: the unified ideographs and their first extension."""

HAN_RANGES = ((0x3400, 0x4DBF), (0x4E00, 0x9FFF))
HAN = "[" + "".join(f"{chr(first)}-{chr(last)}" for first, last in HAN_RANGES) + "]"  # for regular expressions
