"""Everything a person looks at: figures, widgets, pages and text."""
