"""Why a recording was heard as it was, and a page that shows it."""
