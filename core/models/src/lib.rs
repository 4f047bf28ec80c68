#![doc = include_str!("../README.md")]
#![no_std]

/// Spoken requests about flights, in English.
#[cfg(feature = "atis")]
pub static ATIS: &[u8] = arclet_core::include_model!("../blobs/atis.arclet");

/// General English.
#[cfg(feature = "en")]
pub static EN: &[u8] = arclet_core::include_model!("../blobs/en.arclet");

/// General English: more accurate than `en`, and four times the size.
#[cfg(feature = "en-large")]
pub static EN_LARGE: &[u8] = arclet_core::include_model!("../blobs/en-large.arclet");

/// Simplified Chinese.
#[cfg(feature = "zh")]
pub static ZH: &[u8] = arclet_core::include_model!("../blobs/zh.arclet");

/// General English, by the graph-based parser: the most accurate. It needs a heap.
#[cfg(feature = "en-biaffine")]
pub static EN_BIAFFINE: &[u8] = arclet_core::include_model!("../blobs/en-biaffine.arclet");

/// Simplified Chinese, by the joint model. It needs a heap.
#[cfg(feature = "zh-joint")]
pub static ZH_JOINT: &[u8] = arclet_core::include_model!("../blobs/zh-joint.arclet");
