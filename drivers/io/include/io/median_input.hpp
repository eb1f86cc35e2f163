/// Reads correspondences, graphs and attributes. Every fault is an InputError with file and line.
#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "epitome/jobs/named_problem.hpp"
#include "epitome/jobs/options.hpp"
#include "epitome/median/median.hpp"
#include "io/cell_table.hpp"
#include "io/files.hpp"
#include "io/table_file.hpp"

namespace epitome::io {

/// What the inputs say about their names, for an output to repeat.
struct Vocabulary {
    std::map<std::string, std::string> prefix_names;  ///< SSSOM's, by the IRI that they stand for.
    std::map<std::string, std::string> labels;        ///< PrefLib's, by alternative.
    /// The ontologies that alignments name, and how many name each.
    std::map<std::string, int> source_ontologies;
    std::map<std::string, int> target_ontologies;
};

/// The SSSOM rows that lead from one prefix to another.
struct Mappings {
    std::string prefixes;  ///< Such as "MP to HP".
    std::size_t count = 0;
    std::vector<Location> first_rows;
};

/// What reading yields besides the data.
struct ReadingNotes {
    Vocabulary vocabulary;
    std::vector<Message> warnings;
    /// For each table, its name and what was read as what.
    std::vector<std::pair<std::string, std::string>> readings;
    /// By the IRIs of the subject's and the object's prefix.
    std::map<std::pair<std::string, std::string>, Mappings> mappings;
    /// For each prefix that SSSOM rows use, the IRIs that it stands for, and a file for each.
    std::map<std::string, std::map<std::string, std::string>> prefixes_in_use;
    bool swaps_sides = false;  ///< Whether the file being read is to be turned round.
    bool keeps_labels = true;  ///< Whether to fill `NamedInput::labels`.
    detail::NamePools names;   ///< Where long lists keep their names, if they share them.
};

/// A sentence for each way in which tables were read.
[[nodiscard]] std::vector<std::string> readings_in(ReadingNotes const& notes);

/// `paths` with each folder replaced by its correspondence files, in the order of their names.
/// A warning names whatever else a folder holds, hidden files apart.
[[nodiscard]] std::vector<Path> expand_folders(std::span<Path const> paths, ReadingNotes& notes);

/// What the caller can do with the inputs. Only where it may want rankings are any `RankingRows`.
enum class Wanted { correspondences, either, rankings };

/// By the distance, which may be empty for the inputs to decide.
[[nodiscard]] Wanted wanted_for(MedianOptions const& options);

/// Whether a heading such as "Rank" or "position_ann" says that its numbers are ranks.
[[nodiscard]] bool speaks_of_ranks(std::string_view heading);

/// Whether a header has words such as rank, score or 1st choice, and so does not name items.
[[nodiscard]] bool has_words_of_rankings(std::span<std::string const> header);

/// What the user says that a table of correspondences holds. What is empty is recognised. Columns
/// go by name, or by position from 1.
struct TableMeaning {
    std::string kind = {};  ///< The option `as`.
    std::string by = {};
    std::string source = {};
    std::string target = {};
    std::string confidence = {};
    std::string judge = {};
    std::string count = {};
    std::vector<std::string> columns = {};
    std::vector<std::string> ignore = {};
    Wanted wanted = Wanted::correspondences;

    [[nodiscard]] bool names_columns() const {
        return !(source + target + confidence + judge + count).empty() || !columns.empty() ||
               !ignore.empty();
    }
};

[[nodiscard]] Options options_of(TableMeaning& meaning);

/// The correspondences in a file's or a frame's table: one input, or one for each judge.
[[nodiscard]] std::vector<NamedInput> interpret_table(CellTable table, TableMeaning const& meaning,
                                                      ReadingNotes& notes);

/// Exchanges sources and targets. Each row of images becomes a list of pairs.
[[nodiscard]] std::vector<NamedInput> with_sides_swapped(std::vector<NamedInput> inputs);

/// An empty path means none.
struct MedianFiles {
    std::vector<Path> inputs;  ///< No folders.
    Path reference = {};
    Path attributes = {};
    Path source_graph = {};
    Path target_graph = {};

    /// How the inputs are read. The reference is read likewise if it has the columns that are
    /// named.
    ReadOptions text = {};
    TableMeaning meaning = {};
    std::vector<std::string> swap = {};  ///< The files whose sides are to be exchanged.
    bool keeps_labels = false;           ///< Whether to fill `NamedInput::labels`.
};

/// The side files, and whatever says how to read the inputs.
[[nodiscard]] Options options_of(MedianFiles& files);

/// Adds the files' contents to `problem`, whose options stay. A file's format follows its ending,
/// except that any XML is an alignment and any table with a `subject_id` column is SSSOM. Each
/// of the `threads` reads one file at a time, and 0 means one for each core.
void read_problem(MedianFiles const& files, NamedProblem& problem, ReadingNotes& notes,
                  int threads = 1);

}  // namespace epitome::io
