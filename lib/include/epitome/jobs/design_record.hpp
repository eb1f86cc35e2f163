/// What it takes to extend a split, to score it or to draw it again, to be kept with its labels.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "epitome/jobs/split_job.hpp"

namespace epitome {

/// One call of `allocate`.
struct EnrolmentStep {
    std::uint64_t seed = 0;
    std::size_t rows = 0;  ///< That it allocated.
    /// Their IDs, or else their positions from 0. The first step lists none: it has all the others.
    std::vector<std::string> arrivals = {};
};

struct DesignRecord {
    std::string version = {};  ///< Of the release that made the split.
    std::string method = {};
    std::uint64_t seed = 0;
    OptionValues options = {};  ///< Those that were given.
    std::vector<std::string> part_names = {};
    bool is_extension = false;  ///< Whether some rows were fixed.
    std::size_t rows = 0;
    std::vector<std::string> columns = {};  ///< All that the table had.
    /// Of the values in use, the groups and the strata. The rows' order has no effect on it.
    std::string checksum = {};

    // Records of release 1.1 have none of the following.
    bool is_allocation = false;
    /// For each column that was balanced, a checksum of its mean, spread and levels.
    std::optional<std::map<std::string, std::string>> baseline = {};
    std::vector<std::string> blank = {};   ///< The columns that no row had when it was placed.
    std::vector<std::string> labels = {};  ///< Their `checksums_of`.
    /// Of a few columns, for labels that go by position.
    std::map<std::string, std::uint64_t> places = {};
    /// Empty unless `allocate` placed every row, with one design throughout.
    std::vector<EnrolmentStep> steps = {};
};

/// Of each row's part: by the rows' positions and, if there are `ids`, by those. Rows that are
/// `unassigned` do not count.
[[nodiscard]] std::vector<std::string> checksums_of(LabelsView labels,
                                                    std::span<std::string const> ids = {});

/// The same, one row at a time.
class LabelsChecksum {
public:
    void add(std::size_t row, Part part);
    void add(std::string const& id, Part part);
    void merge(LabelsChecksum const& other) { sum_ += other.sum_; }

    [[nodiscard]] std::string text() const;

private:
    std::uint64_t sum_ = 0;
};

/// As a record has them: a column without a name goes by its position from 1.
[[nodiscard]] std::vector<std::string> names_of_columns(Table const& headings);

/// A whole number in its usual spelling, as a spreadsheet turns 007 into 7, and any other ID as it
/// is.
[[nodiscard]] std::string id_by_value(std::string const& id);

/// The record of a split that was made with this seed and these options. It has no checksums of the
/// labels yet.
[[nodiscard]] DesignRecord record_of(SplitReport const& report, std::uint64_t seed,
                                     OptionValues options);

/// As release 1.1 recorded it.
[[nodiscard]] std::string checksum_of(EncodedTable const& table);
[[nodiscard]] bool has_recorded_values(DesignRecord const& record, TableReport const& table);
[[nodiscard]] std::map<std::string, std::string> baseline_of(EncodedTable const& table);

/// Sets each of `options` that has a recorded value, but for those that are `given` anew. Throws
/// InputError at a value that does not suit its option.
void restore(OptionValues const& recorded, Options const& options, OptionValues const& given = {});

/// The same, with the method, the seed and the parts' names. A column that was given by its
/// position is set by its name.
void restore(DesignRecord const& record, Options const& options, OptionValues const& given = {});

/// `restore` for the design and the selection of the command that made the record.
void restore(DesignRecord const& record, SplitRequest& request, OptionValues const& given = {});

/// Takes out of the record's options each of its columns that this table lacks.
void forget_absent_columns(DesignRecord& record, Table const& headings);

// An extension takes these steps: `carry_over` before the table is read, `leave_out_later_columns`
// once the request has its table and its fixed rows, and `continue_record` after the split.

/// Restores the earlier design to the request and the cells, and adds its options to `given`. An
/// allocation never takes over a seed.
void carry_over(DesignRecord const& earlier, SplitRequest& request, CellOptions& cells,
                OptionValues& given);

/// Ignores the columns that came later, and the blank ones: an outcome is either. A blank column
/// that a new row of an allocation has a value in is one of the baseline, and blank no more. Of a
/// table that is not an allocation's, only the headings are read.
void leave_out_later_columns(DesignRecord& earlier, NamedTable const& table, SplitRequest& request,
                             OptionValues const& given);

/// Before `leave_out_later_columns`. If an allocation's fixed rows have not the record's baseline,
/// it warns or, where no IDs show that they are the same rows, throws InputError. Another split
/// without IDs is made to refuse a table whose rows have moved.
void check_earlier_rows(DesignRecord const& earlier, SplitRequest& request,
                        OptionValues const& given, std::vector<Message>& warnings);

/// Makes `record` follow `earlier`, whose labels it kept as `fixed`. `ids` may be empty.
void continue_record(DesignRecord& record, DesignRecord const& earlier, LabelsView fixed,
                     std::span<std::string const> ids);

}  // namespace epitome
