reload_site:
