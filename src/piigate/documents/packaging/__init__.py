"""What Excel and Word files share: a ZIP package of XML parts, written anew from an allow-list."""
