"""From what the user named as a player to a running process, and back to no process at all.

`starting.started` does the whole job, so read it first. Its steps are:

1. Copy. `items` lists the files of a folder or an archive, and `staging` copies them within limits.
2. Choose. `entry` picks the player among them, by what `source` reads in each file, and `mending`
   undoes what downloads and editors did. `code` strips comments, and knows an unchanged starter.
3. Build. `languages` is the table of languages. `building` and `java` turn a file into a command.
4. Run. A `workspace` starts that command as a `child`, in the `sandbox` if it is asked for, which
   shows what `interpreters` says that it needs. `processes` finds all that the child starts, the
   `guard` holds that to its caps, and `one_core` makes a quick player quicker.

When a player fails, `advice` has the hint.
"""
