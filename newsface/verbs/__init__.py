"""What `Archive` delegates to: each verb joins the pure stages to the store."""
