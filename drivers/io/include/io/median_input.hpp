/// Reads correspondences, graphs and attributes. Every fault is an InputError with file and line.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "epitome/jobs/named_problem.hpp"
#include "epitome/jobs/options.hpp"
#include "io/files.hpp"

namespace epitome::io {

/// What the inputs say about their names, for an output to repeat.
struct Vocabulary {
    std::map<std::string, std::string> prefix_names;  ///< SSSOM's, by the IRI that they stand for.
    std::map<std::string, std::string> labels;        ///< PrefLib's, by alternative.
    /// The ontologies that alignments name, and how many name each.
    std::map<std::string, int> source_ontologies;
    std::map<std::string, int> target_ontologies;
};

/// What reading yields besides the data.
struct ReadingNotes {
    Vocabulary vocabulary;
    std::vector<Message> warnings;
};

/// `paths` with each folder replaced by its correspondence files, in the order of their names.
/// A warning names whatever else a folder holds, hidden files apart.
[[nodiscard]] std::vector<Path> expand_folders(std::span<Path const> paths, ReadingNotes& notes);

/// The format follows the extension, except that any XML is an alignment and any table with a
/// `subject_id` column is SSSOM. A long table of several voters is refused; `read_problem` takes
/// it.
[[nodiscard]] NamedInput read_correspondences(Path const& path, ReadingNotes& notes);

/// An empty path means none.
struct MedianFiles {
    std::vector<Path> inputs;  ///< No folders.
    Path reference = {};
    Path attributes = {};
    Path source_graph = {};
    Path target_graph = {};
};

/// The side files, and whatever says how to read the inputs.
[[nodiscard]] Options options_of(MedianFiles& files);

/// Adds the files' contents to `problem`, whose options stay.
void read_problem(MedianFiles const& files, NamedProblem& problem, ReadingNotes& notes);

}  // namespace epitome::io
