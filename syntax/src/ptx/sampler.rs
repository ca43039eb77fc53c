//! OpenCL's `sampler_t`, as the fields of a `.samplerref`.

/// `bits` are three of addressing, one for normalized coordinates, and two of filtering.
pub fn sampler_fields(bits: u64) -> Option<String> {
    let addressing = ["wrap", "clamp_to_border", "clamp_to_edge", "wrap", "mirror"].get(bits as usize & 7)?;
    let filter = ["nearest", "linear"].get(bits as usize >> 4 & 3)?;
    let axes: String = (0..3).map(|axis| format!("addr_mode_{axis} = {addressing}, ")).collect();
    let scale = if bits & 8 == 0 { ", force_unnormalized_coords = 1" } else { "" };
    Some(format!("{axes}filter_mode = {filter}{scale}"))
}
