"""Mail, chats and tweets, which hold many people's words."""
