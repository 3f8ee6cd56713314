"""Turn a folder of format 1, 2 or 3 into today's, once. Nothing else knows those formats.

Format 1 held only each run's result. Format 2 held its moves, and the remembered options. Format 3
added the work itself, what the player reported, and what each import wrote.
"""
