/// The record of a design or of a sample, as a JSON file. docs/reference/effect.md and sample.md
/// have the formats.
#pragma once

#include <optional>
#include <string>

#include "epitome/jobs/design_record.hpp"
#include "epitome/jobs/sample_job.hpp"
#include "io/files.hpp"

namespace epitome::io {

struct SampleRecord {
    Sample sample = {};           ///< Its selection and its column of sizes are among the options.
    OptionValues options = {};    ///< As they were given, and the seed.
    std::uintmax_t bytes = 0;     ///< Of the sample's file, before anything was added to it.
    bool has_drawn_seed = false;  ///< Then nothing but the record tells what was drawn.
};

[[nodiscard]] std::string record_text(DesignRecord const& record);
[[nodiscard]] std::string record_text(SampleRecord const& record);

/// Throws InputError unless the file is a whole record.
[[nodiscard]] DesignRecord read_record(Path const& path);
[[nodiscard]] SampleRecord read_sample_record(Path const& path);
[[nodiscard]] DesignRecord parse_record(std::string_view text, std::string const& name);

/// Where the record of a file of labels is kept. Empty for a standard stream, a pipe or a device.
[[nodiscard]] Path record_beside(Path const& file);

/// Whether it is a regular file that is not empty.
[[nodiscard]] bool has_contents(Path const& file);

/// The record, if that file is one. It does not count as an input, so it may be replaced.
[[nodiscard]] std::optional<DesignRecord> peek_at_record(Path const& path);
[[nodiscard]] std::optional<SampleRecord> peek_at_sample_record(Path const& path);

/// The record of a file of labels, whose parts are in `column` unless that is empty: the first of
/// the one beside it and those at `other_places` that was written for these labels. If one lies
/// beside it that was not, a warning says so.
[[nodiscard]] std::optional<DesignRecord> find_record(Path const& labels, std::string const& column,
                                                      std::vector<Message>& warnings,
                                                      std::vector<Path> other_places = {});

/// Where `find_record` found none: the record beside labels that were edited since, unless they are
/// an allocation. Its warning then replaces `warnings`.
[[nodiscard]] std::optional<DesignRecord> record_before_edits(Path const& labels,
                                                              std::vector<Message>& warnings);

[[nodiscard]] bool are_of_one_split(DesignRecord const& one, DesignRecord const& other);

[[noreturn]] void refuse_to_replace_allocation(Path const& file);

/// Throws InputError if a record at `path` would replace an allocation's, or if an allocation's
/// would replace any file. The record that is being extended, `earlier`, may be replaced.
void protect_record(Path const& path, bool is_allocation, DesignRecord const* earlier);

}  // namespace epitome::io
