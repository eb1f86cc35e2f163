/// Writes SSSOM/TSV.
#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "core/text.hpp"
#include "correspondences/cells/written_rows.hpp"
#include "correspondences/curies.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/mappings.hpp"
#include "epitome/core/random.hpp"

namespace epitome::io {
namespace {

/// In quotes wherever YAML would take it for something other than text, such as no, null or 3.
std::string yaml_scalar(std::string const& text) {
    constexpr std::array<std::string_view, 9> words = {"y",   "n",    "yes",   "no",  "on",
                                                       "off", "true", "false", "null"};
    YAML::Emitter emitter;
    if (text.find_first_of("0123456789+-.") == 0 ||
        std::ranges::count(words, lower_case(text)) > 0) {
        emitter << YAML::DoubleQuoted;
    }
    emitter << text;
    return emitter.c_str();
}

/// The columns have the standard's order.
std::string sssom_table(WrittenMappings const& mappings, CurieWriter& curies) {
    WrittenRows rows;
    auto const add_row = [&](std::array<std::string_view, 8> const& cells) {
        std::array const is_written = {true, mappings.has_labels, true, mappings.has_negations,
                                       true, mappings.has_labels, true, true};
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (is_written[i]) {
                rows.add(cells[i]);
            }
        }
        rows.end_row();
    };
    add_row({"subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id",
             "object_label", "mapping_justification", "confidence"});
    mappings.for_each([&](WrittenMapping const& pair) {
        add_row({curies.shorten(pair.source), pair.labels[0], "skos:exactMatch",
                 pair.is_negated ? "Not" : "", curies.shorten(pair.target), pair.labels[1],
                 pair.is_curated ? "semapv:ManualMappingCuration" : "semapv:CompositeMatching",
                 fmt::format("{}", pair.confidence)});
    });
    return std::string(rows.text.view());
}

}  // namespace

void write_sssom(OutputFile& file, WrittenMappings const& mappings) {
    CurieWriter curies(mappings.vocabulary.prefix_names);
    auto const table = sssom_table(mappings, curies);
    auto const declared = curies.declared();
    file.write(declared.empty() ? "#curie_map: {}\n" : "#curie_map:\n");
    for (auto const& [name, iri] : declared) {
        file.write(fmt::format("#  {}: {}\n", yaml_scalar(name), yaml_scalar(iri)));
    }
    file.write(fmt::format("#mapping_set_id: urn:epitome:{}:{:016x}\n", mappings.job,
                           derive_key(0, table)));
    file.write("#license: https://w3id.org/sssom/license/unspecified\n#mapping_tool: epitome\n");
    file.write(table);
}

}  // namespace epitome::io
