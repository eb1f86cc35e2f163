/// Pairs with confidences, as the formats of ontology alignments hold them.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.hpp"
#include "io/median_input.hpp"

namespace epitome::io {

struct WrittenMapping {
    std::string source;
    std::string target;
    double confidence;
    std::array<std::string_view, 2> labels = {};
    bool is_curated = false;  ///< Whether a person has decided it.
    bool is_negated = false;  ///< Whether it says that the two do not match. Only SSSOM has those.
};

struct WrittenMappings {
    using Visit = std::function<void(WrittenMapping const&)>;

    std::string_view job;  ///< What made them, such as "median".
    Vocabulary const& vocabulary;
    std::function<void(Visit const&)> for_each;
    bool has_labels = false;
    bool has_negations = false;
};

void write_alignment(OutputFile& file, WrittenMappings const& mappings);
void write_sssom(OutputFile& file, WrittenMappings const& mappings);

}  // namespace epitome::io
