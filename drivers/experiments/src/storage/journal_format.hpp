/// The bytes of a journal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "experiments/manifest.hpp"
#include "parallel/task.hpp"

namespace epitome::experiments::journal_format {

inline constexpr std::string_view signature = "EPITOMEJ";
inline constexpr std::size_t preamble_bytes = signature.size() + sizeof format_version;

/// A record is this marker, its payload's length and checksum, and the payload.
inline constexpr std::string_view marker = "\xE5REC";
inline constexpr std::size_t record_head_bytes = marker.size() + 2 * sizeof(std::uint32_t);
inline constexpr std::size_t max_payload_bytes = std::size_t{1} << 31;

/// The preamble, and the manifest's record.
[[nodiscard]] std::string encode_start(Manifest const& manifest);

/// Replaces `record`, whose memory it reuses.
void encode_record(std::string& record, parallel::Results const& results, double seconds);

/// These throw std::out_of_range if the payload is too short for what it claims.
[[nodiscard]] Manifest decode_manifest(std::string_view payload, std::uint32_t version);
/// Returns the record's seconds. The rows come out `row_width` wide, whatever the version.
double decode_results(std::string_view payload, std::uint32_t version, std::size_t row_width,
                      parallel::Results& results);

}  // namespace epitome::experiments::journal_format
