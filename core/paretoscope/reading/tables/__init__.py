"""Tables: edge lists, matrices and node tables, as text or in workbooks."""
