/// SSSOM/TSV, the Simple Standard for Sharing Ontological Mappings: commented YAML, then a table.
#include <algorithm>
#include <array>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/huge_pages.hpp"
#include "core/name_hash.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "core/text_buffer.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/cells/words.hpp"
#include "correspondences/curies.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/pair_rows.hpp"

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

class MappingReader {
public:
    MappingReader(CellTable const& table, SssomMetadata const& metadata, ReadingNotes& notes)
        : table_(table),
          notes_(notes),
          prefixes_(metadata.prefixes),
          subject_(side("subject", metadata.subject_type)),
          predicate_(required("predicate_id")),
          object_(side("object", metadata.object_type)),
          modifier_(column_called(table.header(), "predicate_modifier")),
          confidence_(column_called(table.header(), "confidence")),
          input_{table.name()} {
        pairs().share_names(notes.names);
        pairs().reserve(table.expected_rows());
        for (auto const& [name, iri] : prefixes_) {
            auto& kept = notes.vocabulary.prefix_names.emplace(iri, name).first->second;
            kept = std::min(kept, name);
        }
    }

    /// Returns false if the rows are a piece that cannot be read without the others.
    bool add_rows(bool is_piece) {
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
                !(modifier_ && same_name(table_.cell(row, modifier_), "Not"))) {
                rows.push_back(row);
            }
        }
        auto const confidences = confidences_in(table_, confidence_, rows, is_piece, notes_);
        if (!confidences) {
            return false;
        }
        auto const before = pairs().size();
        for (std::size_t i = 0; i < rows.size(); ++i) {
            auto const subject = iri_after(last_subject_, rows[i], subject_.id);
            auto const object = iri_after(last_object_, rows[i], object_.id);
            if (subject == no_term || object == no_term) {
                continue;
            }
            pairs().add({subject, object, confidences->empty() ? 1 : (*confidences)[i]});
            note_direction(rows[i]);
            if (notes_.keeps_labels && (subject_.label || object_.label)) {
                input_.labels.add({label_in(table_, rows[i], subject_.label),
                                   label_in(table_, rows[i], object_.label)});
            }
        }
        input_.other_relations += table_.rows() - (pairs().size() - before);
        return true;
    }

    NamedInput finish() && { return std::move(input_); }

private:
    struct Side {
        std::size_t id;
        std::optional<std::size_t> type;
        std::optional<std::size_t> label;
        std::string usual_type;  ///< From the metadata, for rows that state none.
    };

    /// The latest name of a column. The next one mostly has the same prefix.
    struct LastName {
        detail::TextBuffer iri;
        std::string_view prefix;  ///< With its colon. Empty unless `iri` is its plain expansion.
        std::size_t expansion_size = 0;
    };

    PairList& pairs() { return std::get<PairList>(input_.content); }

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
    [[nodiscard]] Side side(std::string const& name, std::string const& usual_type) const {
        Side side{0, column_called(table_.header(), name + "_type"),
                  column_called(table_.header(), name + "_label"), usual_type};
        bool const may_lack_ids = side.type || is_literal_type(side.usual_type);
        side.id = may_lack_ids
                      ? column_called(table_.header(), name + "_id").value_or(table_.columns())
                      : required(name + "_id");
        return side;
    }

    /// A literal is a piece of text, and so no element of an ontology.
    [[nodiscard]] bool is_literal(std::size_t row, Side const& side) const {
        auto const type = table_.cell(row, side.type);
        return is_literal_type(type.empty() ? std::string_view(side.usual_type) : type);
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
        if (!last.prefix.empty() && detail::starts_with(cell, last.prefix) &&
            cell.find(' ') == cell.npos) {
            last.iri.shrink_to(last.expansion_size);
            last.iri += cell.substr(last.prefix.size());
            return last.iri.view();
        }
        last = {};
        last.iri += iri_in(row, column);
        last_mappings_ = nullptr;
        auto const colon = cell.find(':');
        auto const known = prefixes_.find(cell.substr(0, colon));
        if (colon != cell.npos && known != prefixes_.end() &&
            !may_begin_local_name(known->second)) {
            last.prefix = cell.substr(0, colon + 1);
            last.expansion_size = known->second.size();
        }
        return last.iri.view();
    }

    bool is_equivalence(std::size_t row) {
        auto const cell = table_.cell(row, predicate_);
        if (!cell.empty() && cell.size() == last_predicate_.first.size() &&
            detail::starts_with(cell, last_predicate_.first)) {
            return last_predicate_.second;
        }
        if (auto const known = is_equivalence_.find(cell); known != is_equivalence_.end()) {
            last_predicate_ = *known;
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
        last_mappings_ = last_mappings_ != nullptr ? last_mappings_ : mappings_of_row(row);
        if (++last_mappings_->count <= most_rows_named) {
            last_mappings_->first_rows.push_back(table_.location_of(row));
        }
    }

    Mappings* mappings_of_row(std::size_t row) {
        auto const prefix_in = [&](std::size_t column) {
            auto const cell = table_.cell(row, column);
            return trimmed(cell.substr(0, cell.find(':')));
        };
        auto const iri_of = [&](std::string_view prefix) {
            auto const found = prefixes_.find(prefix);
            if (found == prefixes_.end()) {
                return std::string(prefix);
            }
            notes_.prefixes_in_use[found->first].emplace(found->second, table_.name());
            return found->second;
        };
        auto const from = prefix_in(notes_.swaps_sides ? object_.id : subject_.id);
        auto const to = prefix_in(notes_.swaps_sides ? subject_.id : object_.id);
        auto*& mappings = mappings_[{from, to}];
        if (mappings == nullptr) {
            mappings = &notes_.mappings[{iri_of(from), iri_of(to)}];
            mappings->prefixes = fmt::format("{} to {}", from, to);
        }
        return mappings;
    }

    CellTable const& table_;
    ReadingNotes& notes_;
    CurieMap prefixes_;
    Side subject_;
    std::size_t predicate_;
    Side object_;
    std::optional<std::size_t> modifier_;
    std::optional<std::size_t> confidence_;
    NamedInput input_;
    LastName last_subject_;
    LastName last_object_;
    std::pair<std::string_view, bool> last_predicate_;

    Mappings* last_mappings_ =
        nullptr;  ///< Null once a row has other prefixes than the one before.
    std::map<std::string_view, bool> is_equivalence_;  ///< By the predicate as it is written.
    std::map<std::pair<std::string_view, std::string_view>, Mappings*> mappings_;
    bool has_warned_of_blank_ = false;
    bool has_warned_of_prefix_ = false;
};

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
    MappingReader reader(table, metadata, notes);
    reader.add_rows(false);
    return std::move(reader).finish();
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
    auto const metadata = metadata_of(blocks, file.path);
    Passage const text{blocks.table, blocks.table_line};
    if (text.text.size() >= fewest_bytes_in_pieces) {
        auto own = notes;
        CellTable piece(text, file.path.string(), options, hints, own.warnings, rows_in_piece);
        MappingReader reader(piece, metadata, own);
        if (add_pieces(piece, file, own, [&] { return reader.add_rows(true); })) {
            notes = std::move(own);
            return only(std::move(reader).finish());
        }
    }
    CellTable const table(text, file.path.string(), options, hints, notes.warnings);
    return only(read_sssom_rows(table, metadata, notes));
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

void warn_of_prefix_clashes(ReadingNotes& notes) {
    for (auto const& [prefix, meanings] : notes.prefixes_in_use) {
        if (meanings.size() > 1) {
            std::vector<std::string> listed;
            for (auto const& [iri, file] : meanings) {
                listed.push_back(fmt::format("{} in {}", iri, file));
            }
            notes.warnings.emplace_back(
                fmt::format("the prefix {} stands for {}. So one ID names different elements, "
                            "whose votes do not add up. Make the curie_maps agree",
                            excerpt(prefix), fmt::join(listed, ", but for ")));
        }
    }
}

}  // namespace epitome::io
