//! Google Cloud.

pub mod clusters;
pub mod gcloud;
pub mod gke;
pub mod network;
pub mod traffic;
