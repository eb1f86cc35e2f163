/// SSSOM/TSV, the Simple Standard for Sharing Ontological Mappings: commented YAML, then a table.
#include <algorithm>
#include <array>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "core/huge_pages.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/curies.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/mappings.hpp"
#include "epitome/core/random.hpp"

namespace epitome::io {
namespace {

constexpr std::string_view skos = "http://www.w3.org/2004/02/skos/core#";
constexpr std::array<std::string_view, 4> equivalences = {
    "http://www.w3.org/2004/02/skos/core#exactMatch",
    "http://www.w3.org/2002/07/owl#equivalentClass",
    "http://www.w3.org/2002/07/owl#equivalentProperty", "http://www.w3.org/2002/07/owl#sameAs"};
constexpr std::array<std::string_view, 10> other_skos_terms = {
    "closeMatch", "broadMatch", "narrowMatch", "relatedMatch",      "mappingRelation",
    "broader",    "narrower",   "related",     "broaderTransitive", "narrowerTransitive"};
constexpr std::string_view no_term = "https://w3id.org/sssom/NoTermFound";
constexpr std::size_t most_rows_named = 5;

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

CurieMap prefixes_in(std::string_view metadata, std::string const& file) {
    auto prefixes = built_in_prefixes();
    try {
        for (auto const& entry : YAML::Load(only_curie_map(metadata))["curie_map"]) {
            prefixes.emplace(entry.first.as<std::string>(), entry.second.as<std::string>());
        }
    } catch (YAML::Exception const& error) {
        throw InputError({file, static_cast<std::size_t>(error.mark.line + 1)},
                         fmt::format("the curie_map is not a YAML map of prefixes: {}", error.msg));
    }
    return prefixes;
}

/// The value of a key of one line, without its quotes; empty if there is none.
std::string_view metadata_value(std::string_view metadata, std::string const& key) {
    for (LineReader lines(metadata); auto const line = lines.next();) {
        if (auto const entry = trimmed(*line); entry.starts_with(key + ':')) {
            auto const value = trimmed(entry.substr(key.size() + 1));
            return value.find_first_of("\"'") == 0 ? value.substr(1, value.size() - 2) : value;
        }
    }
    return {};
}

/// A table without a curie_map of its own takes the YAML file beside it: e.sssom.yml for e.tsv or
/// e.sssom.tsv, or else e.yml.
SssomMetadata metadata_of(Blocks const& blocks, Path const& path) {
    for (auto const* const ending : {".sssom.yml", ".sssom.yaml", ".yml", ".yaml"}) {
        auto const beside = Path(path).replace_extension(ending);
        if (std::error_code ignored; blocks.metadata.find("curie_map:") == std::string::npos &&
                                     std::filesystem::is_regular_file(beside, ignored)) {
            return {read_text(beside) + '\n' + blocks.metadata, beside.string()};
        }
    }
    return {blocks.metadata, path.string()};
}

std::optional<std::size_t> column_called(std::span<std::string const> header,
                                         std::string_view name) {
    auto const found =
        std::ranges::find_if(header, [&](auto const& cell) { return same_name(cell, name); });
    return found == header.end() ? std::nullopt
                                 : std::optional<std::size_t>(found - header.begin());
}

class MappingReader {
public:
    MappingReader(CellTable const& table, SssomMetadata const& metadata, ReadingNotes& notes)
        : table_(table),
          notes_(notes),
          prefixes_(prefixes_in(metadata.yaml, metadata.file)),
          subject_(side("subject", metadata)),
          predicate_(required("predicate_id")),
          object_(side("object", metadata)) {
        for (auto const& [name, iri] : prefixes_) {
            auto& kept = notes.vocabulary.prefix_names.emplace(iri, name).first->second;
            kept = std::min(kept, name);
        }
    }

    NamedInput read() && {
        auto const modifier = column_called(table_.header(), "predicate_modifier");
        std::vector<std::size_t> rows;
        reserve_large(rows, table_.rows());
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            if (is_literal(row, subject_) || is_literal(row, object_)) {
                continue;
            }
            if (table_.size_of(row) <= std::max({subject_.id, predicate_, object_.id})) {
                table_.refuse(
                    row,
                    "this row ends before its subject_id, predicate_id and object_id are all "
                    "there. Is the file cut short?");
            }
            if (is_equivalence(row) &&
                !(modifier && same_name(table_.cell(row, modifier), "Not"))) {
                rows.push_back(row);
            }
        }
        auto const confidences =
            confidences_in(table_, column_called(table_.header(), "confidence"), rows, notes_);
        PairList pairs;
        LastName last_subject;
        LastName last_object;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            auto const subject = iri_after(last_subject, rows[i], subject_.id);
            auto const object = iri_after(last_object, rows[i], object_.id);
            if (i == 0) {
                constexpr std::size_t usual_most = 200;  // One odd row must not ask for too much.
                pairs.reserve(
                    rows.size(),
                    rows.size() * std::min(subject.size() + object.size(), usual_most) * 5 / 4);
            }
            if (subject != no_term && object != no_term) {
                pairs.add({subject, object, confidences[i]});
                note_direction(rows[i]);
            }
        }
        auto const other_relations = table_.rows() - pairs.size();
        return {table_.name(), std::move(pairs), other_relations};
    }

private:
    struct Side {
        std::size_t id;
        std::optional<std::size_t> type;
        std::string_view usual_type;  ///< From the metadata, for rows that state none.
    };

    /// The latest name of a column. The next one mostly has the same prefix.
    struct LastName {
        std::string iri;
        std::string_view prefix;  ///< With its colon. Empty unless `iri` is its plain expansion.
        std::size_t expansion_size = 0;
    };

    static bool is_literal_type(std::string_view type) {
        return !type.empty() &&
               (same_name(type, "rdfs literal") || same_name(type, "rdfs:Literal"));
    }

    [[nodiscard]] std::size_t required(std::string const& name) const {
        auto const column = column_called(table_.header(), name);
        if (!column) {
            throw InputError(
                table_.header_location(),
                fmt::format(
                    "SSSOM needs a header with the column {} here, straight after its '#' lines",
                    name));
        }
        return *column;
    }

    /// A set of nothing but literal mappings need have no column of IDs for that side.
    [[nodiscard]] Side side(std::string const& name, SssomMetadata const& metadata) const {
        Side side{0, column_called(table_.header(), name + "_type"),
                  metadata_value(metadata.yaml, name + "_type")};
        bool const may_lack_ids = side.type || is_literal_type(side.usual_type);
        side.id = may_lack_ids
                      ? column_called(table_.header(), name + "_id").value_or(table_.columns())
                      : required(name + "_id");
        return side;
    }

    /// A literal is a piece of text, and so no element of an ontology.
    [[nodiscard]] bool is_literal(std::size_t row, Side const& side) const {
        auto const type = table_.cell(row, side.type);
        return is_literal_type(type.empty() ? side.usual_type : type);
    }

    void warn_once(bool& has_warned, std::size_t row, std::string const& message) {
        if (!std::exchange(has_warned, true)) {
            notes_.warnings.emplace_back(table_.location_of(row), message);
        }
    }

    /// No IRI has a blank, so those around a prefix's colon are slips.
    std::string iri_in(std::size_t row, std::size_t column) {
        auto const cell = table_.name_at(row, column);
        if (cell.empty()) {
            table_.refuse(row, "a mapping needs a subject_id, a predicate_id and an object_id");
        }
        std::string curie(cell);
        if (auto const colon = cell.find(':'); colon != cell.npos && cell.find(' ') != cell.npos) {
            curie = fmt::format("{}:{}", trimmed(cell.substr(0, colon)),
                                trimmed(cell.substr(colon + 1)));
            warn_once(
                has_warned_of_blank_, row,
                fmt::format("{} has a blank, and is read as {}", excerpt(cell), excerpt(curie)));
        }
        auto iri = expand_curie(curie, prefixes_);
        if (!iri && curie.find("://") == std::string::npos) {
            warn_once(has_warned_of_prefix_, row,
                      fmt::format("the curie_map has no prefix for {}. Such names stay as written",
                                  excerpt(cell)));
        }
        return iri ? std::move(*iri) : curie;
    }

    /// `iri_in` without a look-up or a new string, where the prefix is that of `last`.
    std::string_view iri_after(LastName& last, std::size_t row, std::size_t column) {
        auto const cell = table_.name_at(row, column);
        if (!last.prefix.empty() && cell.starts_with(last.prefix) && cell.find(' ') == cell.npos) {
            last.iri.resize(last.expansion_size);
            return last.iri += cell.substr(last.prefix.size());
        }
        last = {iri_in(row, column)};
        auto const colon = cell.find(':');
        auto const known = prefixes_.find(cell.substr(0, colon));
        if (colon != cell.npos && known != prefixes_.end() &&
            !may_begin_local_name(known->second)) {
            last.prefix = cell.substr(0, colon + 1);
            last.expansion_size = known->second.size();
        }
        return last.iri;
    }

    bool is_equivalence(std::size_t row) {
        auto const cell = table_.cell(row, predicate_);
        if (auto const known = is_equivalence_.find(cell); known != is_equivalence_.end()) {
            return known->second;
        }
        auto const iri = iri_in(row, predicate_);
        auto const is_among = [](auto const& terms, std::string_view term) {
            return std::ranges::any_of(terms, [&](auto other) { return same_name(other, term); });
        };
        bool const votes = is_among(equivalences, iri);
        bool const is_misspelt = iri.starts_with(skos)
                                     ? !is_among(other_skos_terms, iri.substr(skos.size()))
                                     : states_equivalence(iri);
        if (!votes && is_misspelt) {
            notes_.warnings.emplace_back(
                table_.location_of(row),
                fmt::format("rows with the predicate {} have no vote. If it states an equivalence, "
                            "write skos:exactMatch",
                            excerpt(cell)));
        }
        return is_equivalence_[cell] = votes;
    }

    void note_direction(std::size_t row) {
        auto const prefix_in = [&](std::size_t column) {
            auto const cell = table_.cell(row, column);
            return trimmed(cell.substr(0, cell.find(':')));
        };
        auto const iri_of = [&](std::string_view prefix) {
            auto const found = prefixes_.find(prefix);
            return found == prefixes_.end() ? std::string(prefix) : found->second;
        };
        auto const from = prefix_in(notes_.swaps_sides ? object_.id : subject_.id);
        auto const to = prefix_in(notes_.swaps_sides ? subject_.id : object_.id);
        auto*& mappings = mappings_[{from, to}];
        if (mappings == nullptr) {
            mappings = &notes_.mappings[{iri_of(from), iri_of(to)}];
            mappings->prefixes = fmt::format("{} to {}", from, to);
        }
        if (++mappings->count <= most_rows_named) {
            mappings->first_rows.push_back(table_.location_of(row));
        }
    }

    CellTable const& table_;
    ReadingNotes& notes_;
    CurieMap prefixes_;
    Side subject_;
    std::size_t predicate_;
    Side object_;
    std::map<std::string_view, bool> is_equivalence_;  ///< By the predicate as it is written.
    std::map<std::pair<std::string_view, std::string_view>, Mappings*> mappings_;
    bool has_warned_of_blank_ = false;
    bool has_warned_of_prefix_ = false;
};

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

bool are_sssom_headings(NameHints::Row row) {
    return column_called(row, "subject_id") || column_called(row, "predicate_id");
}

}  // namespace

bool is_sssom(std::string_view text) {
    constexpr std::size_t bytes_to_header = 10'000;
    constexpr std::size_t lines_to_header = 20;
    auto const start = lower_case(split_blocks(text).table.substr(0, bytes_to_header));
    for (LineReader lines(start); auto const line = lines.next();) {
        auto const has_cell = [&](std::string_view name) {
            constexpr std::string_view edges = " \t,;|\"";
            auto const padded = fmt::format(" {} ", *line);
            auto const at = padded.find(name);
            return at != padded.npos && edges.find(padded[at - 1]) != edges.npos &&
                   edges.find(padded[at + name.size()]) != edges.npos;
        };
        // Under a title it is faulty SSSOM, which must not pass for a list of pairs.
        if (lines.number() <= lines_to_header && has_cell("subject_id") &&
            (lines.number() == 1 || has_cell("predicate_id"))) {
            return true;
        }
    }
    return false;
}

bool has_sssom_header(CellTable const& table) {
    return column_called(table.header(), "subject_id").has_value();
}

NamedInput read_sssom_rows(CellTable const& table, SssomMetadata const& metadata,
                           ReadingNotes& notes) {
    return MappingReader(table, metadata, notes).read();
}

Inputs read_sssom(InputFile& file, ReadingNotes& notes) {
    auto const blocks = split_blocks(file.text);
    if (trimmed(blocks.table).empty()) {
        throw InputError({file.path.string()},
                         "SSSOM needs a header with subject_id, but there is none");
    }
    // The standard fixes where the table starts.
    ReadOptions const options{.header = true, .skip_lines = 0, .cells = file.text_options.cells};
    NameHints const hints{are_sssom_headings, [](NameHints::Row /*row*/) { return true; }};
    CellTable const table({blocks.table, blocks.table_line}, file.path.string(), options, hints,
                          notes.warnings);
    return only(read_sssom_rows(table, metadata_of(blocks, file.path), notes));
}

void add_mappings(Mappings& all, Mappings const& more) {
    all.prefixes = more.prefixes;
    all.count += more.count;
    all.first_rows.insert(all.first_rows.end(), more.first_rows.begin(), more.first_rows.end());
    all.first_rows.resize(std::min(all.first_rows.size(), most_rows_named));
}

void warn_of_opposite_mappings(ReadingNotes& notes) {
    for (auto const& [sides, fewer] : notes.mappings) {
        auto const opposite = notes.mappings.find({sides.second, sides.first});
        if (opposite == notes.mappings.end() ||
            std::tie(fewer.count, opposite->first) >= std::tie(opposite->second.count, sides)) {
            continue;
        }
        std::vector<std::string> rows;
        rows.reserve(fewer.first_rows.size());
        for (auto const& [file, line] : fewer.first_rows) {
            rows.push_back(line == 0 ? file : fmt::format("{}:{}", file, line));
        }
        notes.warnings.emplace_back(
            fewer.first_rows.front(),
            fmt::format(
                "{} row{} from {} ({}{}), but {} from {}. A reversed row votes for another pair. "
                "Exchange its subject and object, or those of a whole file with ",
                fewer.count, fewer.count == 1 ? " maps" : "s map", fewer.prefixes,
                fmt::join(rows, ", "), fewer.count > rows.size() ? ", ..." : "",
                opposite->second.count, opposite->second.prefixes) +
                mention("swap"));
    }
}

void write_sssom_mappings(OutputFile& file, WrittenMappings const& mappings) {
    CurieWriter curies(mappings.vocabulary.prefix_names);
    std::string table = "subject_id\tpredicate_id\tobject_id\tmapping_justification\tconfidence\n";
    mappings.for_each([&](WrittenMapping const& pair) {
        auto const subject = quoted_if_needed(curies.shorten(pair.source), '\t');
        auto const object = quoted_if_needed(curies.shorten(pair.target), '\t');
        table += fmt::format("{}\tskos:exactMatch\t{}\tsemapv:CompositeMatching\t{}\n", subject,
                             object, pair.confidence);
    });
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

void write_sssom(OutputFile& file, WrittenMedian const& median) {
    write_sssom_mappings(file, mappings_of(median));
}

}  // namespace epitome::io
