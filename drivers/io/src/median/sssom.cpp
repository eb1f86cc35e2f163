/// SSSOM/TSV, the Simple Standard for Sharing Ontological Mappings: commented YAML, then a table.
#include <algorithm>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "cells.hpp"
#include "curies.hpp"
#include "epitome/core/names.hpp"
#include "epitome/core/random.hpp"
#include "epitome/core/text.hpp"
#include "formats.hpp"

namespace epitome::io {
namespace {

constexpr std::string_view exact_match = "http://www.w3.org/2004/02/skos/core#exactMatch";
constexpr std::string_view equivalent_class = "http://www.w3.org/2002/07/owl#equivalentClass";
constexpr std::string_view no_term = "https://w3id.org/sssom/NoTermFound";

struct Blocks {
    std::string metadata;  ///< Without the comment marks, and line for line.
    std::string_view table;
    std::size_t table_line = 1;
};

Blocks split_blocks(std::string_view text) {
    Blocks blocks{.table = text};
    std::string_view const padding = text.find('\t') == std::string_view::npos ? ",;" : "";
    for (LineReader lines(text); auto const line = lines.next();) {
        // Spreadsheets pad these lines with empty cells, and quote some.
        auto content = trimmed(line->substr(0, line->find_last_not_of(padding) + 1));
        bool const is_quoted = content.starts_with("\"#") && content.ends_with('"');
        content = is_quoted ? content.substr(1, content.size() - 2) : content;
        if (!content.empty() && !content.starts_with('#')) {
            break;
        }
        for (std::size_t i = 1; i < content.size(); i += is_quoted && content[i] == '"' ? 2 : 1) {
            blocks.metadata += content[i];
        }
        blocks.metadata += '\n';
        blocks.table = lines.rest();
        blocks.table_line = lines.number() + 1;
    }
    return blocks;
}

/// The lines of the key `curie_map`, with all others blanked. Free comments, which many files
/// have and which are not YAML, then do no harm.
std::string only_curie_map(std::string_view metadata) {
    std::string yaml;
    std::optional<std::size_t> key_indent;
    for (LineReader lines(metadata); auto const line = lines.next();) {
        auto const indent = line->find_first_not_of(' ');
        if (trimmed(*line).starts_with("curie_map:")) {
            key_indent = indent;
        } else if (key_indent && indent <= *key_indent) {
            break;
        }
        yaml += key_indent ? *line : "";
        yaml += '\n';
    }
    return yaml;
}

void declare_prefixes(std::string_view metadata, Path const& path, CurieMap& prefixes) {
    try {
        for (auto const& entry : YAML::Load(only_curie_map(metadata))["curie_map"]) {
            prefixes.emplace(entry.first.as<std::string>(), entry.second.as<std::string>());
        }
    } catch (YAML::Exception const& error) {
        throw InputError({path.string(), static_cast<std::size_t>(error.mark.line + 1)},
                         fmt::format("the curie_map is not a YAML map of prefixes: {}", error.msg));
    }
}

CurieMap prefixes_of(Blocks const& blocks, Path const& path) {
    auto prefixes = built_in_prefixes();
    declare_prefixes(blocks.metadata, path, prefixes);
    auto const beside = Path(path).replace_extension(".yml");
    if (std::error_code ignored;
        blocks.metadata.empty() && std::filesystem::is_regular_file(beside, ignored)) {
        declare_prefixes(read_text(beside), beside, prefixes);
    }
    return prefixes;
}

struct Columns {
    explicit Columns(TableRows const& header)
        : subject(required(header, "subject_id")),
          predicate(required(header, "predicate_id")),
          object(required(header, "object_id")),
          modifier(header.find("predicate_modifier")),
          confidence(header.find("confidence")) {}

    static std::size_t required(TableRows const& header, std::string_view name) {
        auto const column = header.find(name);
        if (!column) {
            header.refuse(fmt::format(
                "SSSOM needs a header with the column {} here, straight after its '#' lines",
                name));
        }
        return *column;
    }

    std::size_t subject;
    std::size_t predicate;
    std::size_t object;
    std::optional<std::size_t> modifier;
    std::optional<std::size_t> confidence;
};

std::string yaml_scalar(std::string const& text) {
    YAML::Emitter emitter;
    emitter << text;
    return emitter.c_str();
}

}  // namespace

bool is_sssom(std::string_view text, Path const& path) {
    constexpr std::size_t bytes_to_header = 10'000;
    constexpr std::size_t rows_to_header = 20;
    auto const blocks = split_blocks(text);
    auto const start = lower_case(blocks.table.substr(0, bytes_to_header));
    if (start.find("subject_id") == std::string::npos) {
        return false;
    }
    // Under a title it is faulty SSSOM, which must not pass for a list of pairs.
    TableRows row(blocks.table, path, blocks.table_line);
    for (std::size_t above = 0; above < rows_to_header && row.next(); ++above) {
        if (row.find("subject_id") && (above == 0 || row.find("predicate_id"))) {
            return true;
        }
    }
    return false;
}

NamedInput read_sssom(std::string_view text, Path const& path, ReadingNotes& notes) {
    auto const blocks = split_blocks(text);
    auto const prefixes = prefixes_of(blocks, path);
    for (auto const& [name, iri] : prefixes) {
        auto& kept = notes.vocabulary.prefix_names.emplace(iri, name).first->second;
        kept = std::min(kept, name);
    }
    TableRows row(blocks.table, path, blocks.table_line);
    if (!row.next()) {
        throw InputError({path.string()},
                         "SSSOM needs a header with subject_id, but there is none");
    }
    Columns const columns(row);

    bool has_warned = false;
    auto const iri_in = [&](std::size_t column) {
        auto const curie = row.name(column);
        if (curie.empty()) {
            row.refuse("a mapping needs a subject_id, a predicate_id and an object_id");
        }
        auto const iri = expand_curie(curie, prefixes);
        if (!iri && curie.find("://") == std::string_view::npos &&
            !std::exchange(has_warned, true)) {
            notes.warnings.push_back(
                fmt::format("{}:{}: the curie_map has no prefix for {}. Such names stay as written",
                            path.string(), row.line(), excerpt(curie)));
        }
        return iri.value_or(std::string(curie));
    };
    PairList pairs;
    std::size_t mappings = 0;
    for (; row.next(); ++mappings) {
        if (row.size() <= std::max({columns.subject, columns.predicate, columns.object})) {
            row.refuse(
                "this row ends before its subject_id, predicate_id and object_id are all "
                "there. Is the file cut short?");
        }
        auto const predicate = iri_in(columns.predicate);
        if ((predicate == exact_match || predicate == equivalent_class) &&
            !same_name(row[columns.modifier], "Not")) {
            auto const subject = iri_in(columns.subject);
            auto const object = iri_in(columns.object);
            if (subject != no_term && object != no_term) {
                pairs.add({subject, object, row.confidence(columns.confidence)});
            }
        }
    }
    auto const other_relations = mappings - pairs.size();
    return {path.string(), std::move(pairs), other_relations};
}

void write_sssom(OutputFile& file, WrittenMedian const& median) {
    CurieWriter curies(median.vocabulary.prefix_names);
    std::string table = "subject_id\tpredicate_id\tobject_id\tmapping_justification\tconfidence\n";
    for_each_pair(median, [&](WrittenPair const& pair) {
        auto const subject = quoted_if_needed(curies.shorten(pair.source), '\t');
        auto const object = quoted_if_needed(curies.shorten(pair.target), '\t');
        table += fmt::format("{}\tskos:exactMatch\t{}\tsemapv:CompositeMatching\t{}\n", subject,
                             object, pair.vote_share);
    });
    auto const declared = curies.declared();
    file.write(declared.empty() ? "#curie_map: {}\n" : "#curie_map:\n");
    for (auto const& [name, iri] : declared) {
        file.write(fmt::format("#  {}: {}\n", yaml_scalar(name), yaml_scalar(iri)));
    }
    file.write(fmt::format("#mapping_set_id: urn:epitome:median:{:016x}\n", derive_key(0, table)));
    file.write("#license: https://w3id.org/sssom/license/unspecified\n#mapping_tool: epitome\n");
    file.write(table);
}

}  // namespace epitome::io
