"""The deck, the table, the loop between table and seat, and the record that a run leaves."""
