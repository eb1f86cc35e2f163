/// The reader and writer of each format, and what they share.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "correspondences/table_kinds.hpp"
#include "io/median_input.hpp"
#include "io/median_output.hpp"

namespace epitome::io {

/// A file of correspondences, and what the user has said about it.
struct InputFile {
    Path const& path;
    ReadOptions const& text_options;
    TableMeaning const& meaning;
    std::string_view bytes = {};  ///< Empty for an array, which is read in pieces.
    std::string_view text = {};   ///< The bytes without a byte-order mark. Empty for XML too.
};

/// One entry of the registry in formats.cpp.
struct Format {
    std::string_view name;
    std::string_view ending;
    Inputs (*read)(InputFile&, ReadingNotes&);
    void (*write)(OutputFile&, WrittenMedian const&) = nullptr;  ///< Null if it is only read.
    /// Throws InputError if the format cannot hold the problem's names.
    void (*check_fit)(NumberedProblem const&) = nullptr;
    bool needs_iris = false;
};

[[nodiscard]] std::span<Format const> formats();
/// The first format whose ending the file's name has, or null.
[[nodiscard]] Format const* format_by_ending(Path const& path);
/// Such as ".tsv, .csv".
[[nodiscard]] std::string listed_endings(std::span<Format const> formats);

[[nodiscard]] Inputs read_alignment(InputFile& file, ReadingNotes& notes);
[[nodiscard]] Inputs read_sssom(InputFile& file, ReadingNotes& notes);
[[nodiscard]] Inputs read_preflib(InputFile& file, ReadingNotes& notes);
/// Refuses ties and incomplete orders, which a .soc has only if it is damaged.
[[nodiscard]] Inputs read_strict_preflib(InputFile& file, ReadingNotes& notes);
[[nodiscard]] Inputs read_npy_rows(InputFile& file, ReadingNotes& notes);
/// A table, unless it starts with more numbers than a pair has.
[[nodiscard]] Inputs read_delimited(InputFile& file, ReadingNotes& notes);
/// Rows of images if it starts with numbers, and else a table.
[[nodiscard]] Inputs read_plain_text(InputFile& file, ReadingNotes& notes);
[[nodiscard]] NamedInput read_text_rows(std::string_view text, Path const& path);

struct SssomMetadata {
    std::string yaml;
    std::string file;  ///< Where the YAML stands: above the table, or in a file beside it.
};

[[nodiscard]] bool is_sssom(std::string_view text);
[[nodiscard]] bool has_sssom_header(CellTable const& table);
[[nodiscard]] NamedInput read_sssom_rows(CellTable const& table, SssomMetadata const& metadata,
                                         ReadingNotes& notes);
/// Adds what a later file's rows say to `all`.
void add_mappings(Mappings& all, Mappings const& more);
/// Warns where some SSSOM rows map one ontology to another, and others map it back.
void warn_of_opposite_mappings(ReadingNotes& notes);

/// The column's numbers in the given rows. A missing cell or column counts as 1.
[[nodiscard]] std::vector<double> confidences_in(CellTable const& table,
                                                 std::optional<std::size_t> column,
                                                 std::span<std::size_t const> rows,
                                                 ReadingNotes& notes);

void write_alignment(OutputFile& file, WrittenMedian const& median);
void write_sssom(OutputFile& file, WrittenMedian const& median);
void write_tsv(OutputFile& file, WrittenMedian const& median);
void write_csv(OutputFile& file, WrittenMedian const& median);
void write_soc(OutputFile& file, WrittenMedian const& median);
void write_toc(OutputFile& file, WrittenMedian const& median);
void write_text_row(OutputFile& file, WrittenMedian const& median);
void write_npy_row(OutputFile& file, WrittenMedian const& median);

void check_fits_preflib(NumberedProblem const& problem);
void check_fits_row(NumberedProblem const& problem);

struct WrittenPair {
    std::string source;
    std::string target;
    double votes;  ///< In the user's weights.
    double vote_share;
    bool certain;
};

/// The source must be matched.
[[nodiscard]] WrittenPair pair_of(WrittenMedian const& median, Element source);

template <class Visit>
void for_each_pair(WrittenMedian const& median, Visit visit) {
    auto const& images = median.result.correspondence;
    for (Element source = 0; std::cmp_less(source, images.size()); ++source) {
        if (images[source] != unmatched) {
            visit(pair_of(median, source));
        }
    }
}

}  // namespace epitome::io
