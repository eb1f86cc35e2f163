/// The reader and writer of each format, and what they share.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "correspondences/mappings.hpp"
#include "correspondences/sssom_header.hpp"
#include "correspondences/table_kinds.hpp"
#include "io/file_bytes.hpp"
#include "io/median_input.hpp"
#include "io/median_output.hpp"

namespace epitome::io {

/// A file of correspondences, and what the user has said about it.
struct InputFile {
    Path const& path;
    ReadOptions const& text_options;
    TableMeaning const& meaning;
    std::string_view bytes = {};      ///< Empty for an array, which is read in pieces.
    std::string_view text = {};       ///< The bytes without a byte-order mark. Empty for XML too.
    FileBytes const* held = nullptr;  ///< What holds the bytes, and can give back their memory.
    /// The end of the text that is yet to be searched for NUL bytes. A reader may do that as it
    /// goes.
    std::string_view unchecked = {};
};

/// One entry of the registry in formats.cpp.
struct Format {
    std::string_view name;
    std::string_view ending;
    Inputs (*read)(InputFile&, ReadingNotes&);
    // A format that is written has one of the next three.
    char separator = 0;  ///< Of a table.
    void (*write_mappings)(OutputFile&, WrittenMappings const&) = nullptr;
    void (*write_images)(OutputFile&, WrittenMedian const&) = nullptr;
    /// Throws InputError if the format cannot hold the problem's names.
    void (*check_fit)(NumberedProblem const&) = nullptr;
};

[[nodiscard]] std::span<Format const> formats();
/// The first format whose ending the file's name has, or null.
[[nodiscard]] Format const* format_by_ending(Path const& path);
/// Those that are written. A consensus is no ranking, and so has fewer.
[[nodiscard]] std::vector<Format> written_formats(bool of_consensus);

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
/// Reads a long text that is plainly one list of pairs in pieces, which stay in the processor's
/// cache. Gives nothing for any other, which is then read as a whole table.
[[nodiscard]] std::optional<Inputs> read_long_list(InputFile& file, ReadOptions const& options,
                                                   ReadingNotes& notes);

[[nodiscard]] NamedInput read_text_rows(std::string_view text, Path const& path);

[[nodiscard]] bool is_sssom(std::string_view text);
[[nodiscard]] bool has_sssom_header(CellTable const& table);
[[nodiscard]] NamedInput read_sssom_rows(CellTable const& table, SssomMetadata const& metadata,
                                         ReadingNotes& notes);
/// Adds what a later file's rows say to `all`.
void add_mappings(Mappings& all, Mappings const& more);
/// Warns where some SSSOM rows map one ontology to another, and others map it back.
void warn_of_opposite_mappings(ReadingNotes& notes);

/// Warns where inputs give one prefix different IRIs.
void warn_of_prefix_clashes(ReadingNotes& notes);

/// Formats of mappings need IRIs, so the result warns if a name has a prefix that no input
/// explained.
[[nodiscard]] std::vector<Message> write_mappings(OutputFile& file, Format const& format,
                                                  WrittenMappings const& mappings);
void write_median_table(OutputFile& file, WrittenMedian const& median, char separator);
void write_soc(OutputFile& file, WrittenMedian const& median);
void write_toc(OutputFile& file, WrittenMedian const& median);
void write_text_row(OutputFile& file, WrittenMedian const& median);
void write_npy_row(OutputFile& file, WrittenMedian const& median);

void check_fits_preflib(NumberedProblem const& problem);
void check_fits_row(NumberedProblem const& problem);

}  // namespace epitome::io
