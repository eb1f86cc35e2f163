/// The commented YAML above an SSSOM table, or in a file beside it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "correspondences/curies.hpp"
#include "io/files.hpp"

namespace epitome::io {

struct SssomBlocks {
    std::string metadata;  ///< Without the comment marks, and line for line.
    std::string_view table;
    std::size_t table_line = 1;
};

[[nodiscard]] SssomBlocks split_blocks(std::string_view text);

struct SssomMetadata {
    CurieMap prefixes = built_in_prefixes();
    /// For the rows that state no type.
    std::string subject_type = {};
    std::string object_type = {};
};

/// A table without a curie_map of its own takes the YAML file beside it: e.sssom.yml for e.tsv or
/// e.sssom.tsv, or else e.yml. Throws InputError if the curie_map is no map of prefixes.
[[nodiscard]] SssomMetadata metadata_of(SssomBlocks const& blocks, Path const& path);

}  // namespace epitome::io
