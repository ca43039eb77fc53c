//! The analyses that passes decide by. None is trusted.
