//! Units and selectivity.
