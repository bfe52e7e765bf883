"""The feed of changed totals, which LTI, webhooks and the API follow."""
