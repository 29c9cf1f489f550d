"""The table page: a scene becomes a tree of elements here, and static/page.js only puts it on screen."""
