"""What a front end can do. The CLI, the bot, the dashboard and the jobs all go through these."""
