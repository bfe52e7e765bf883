"""The door for a learning management system (LMS): LTI 1.3 Advantage, as a tool."""
