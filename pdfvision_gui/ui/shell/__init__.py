"""The main window: its menus, toolbar and panels."""
