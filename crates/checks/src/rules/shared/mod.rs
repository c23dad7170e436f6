//! What several rules work out from the plan.

pub mod allocation;
pub mod changes;
pub mod cuts;
pub mod link;
pub mod machines;
pub mod neighbours;
pub mod siting;
