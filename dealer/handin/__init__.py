"""From what the user named as a player to a command. Read `starting.Program` first.

1. Copy. `items` lists the files of a folder or an archive, and `staging` copies them within limits.
2. Choose. `entry` picks the player, by what `source` and `code` read in each file.
3. Mend. `mending` gives each file the names by which the code knew it on the student's computer.
4. Build. `building` hands the player to `python`, `java` or `c`, by the table in `languages`.

A lone file that is trusted skips the first three, and runs in the user's `current_folder`.
"""
