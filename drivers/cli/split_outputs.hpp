/// The files that `epitome split` writes. All are on disk before the first gets its name.
#pragma once

#include <optional>
#include <vector>

#include "epitome/jobs/streamed_split.hpp"
#include "io/parts_folder.hpp"
#include "table_commands.hpp"

namespace epitome::cli {

/// Refers to the report.
[[nodiscard]] io::RowParts row_parts_of(SplitReport const& report,
                                        std::function<Part(std::size_t)> part_of);

/// The checksums by which a record knows its labels.
struct LabelSums {
    LabelsChecksum by_position;
    LabelsChecksum by_id;

    /// Adds the rows from `first` on.
    void add(io::RowParts const& parts, std::size_t first, io::TableRows const& rows);
};

class SplitOutputs {
public:
    /// Throws InputError if an output cannot be written, or would replace an input or another
    /// output.
    explicit SplitOutputs(SplitArguments const& arguments);

    /// Call before the work, with the table's rows or more. Keeps `file` only if rows are to be
    /// copied.
    void prepare(SplitRequest const& request, std::size_t rows,
                 std::shared_ptr<io::TableFile> file);

    /// `fixed` has the earlier labels of an extension.
    void write(SplitReport const& report, io::RowParts const& parts, io::TableRows const& rows,
               LabelsView fixed);

    /// Whether each rank can write the rows of its own pieces. `own` is null on all ranks but the
    /// first. Call it after `prepare`. Collective.
    [[nodiscard]] static bool can_be_shared(SplitOutputs const* own,
                                            SplitArguments const& arguments, io::TableFile& table,
                                            Team const& team);

    /// Does so, in place of `write`. Then `commit` is due, once all ranks have returned.
    /// Collective.
    static void write_shared(SplitOutputs* own, SplitArguments const& arguments,
                             io::TableFile& table, TablePieces const& pieces,
                             StreamedSplit const& split, Team const& team);

    /// Gives all files their names.
    void commit();

    /// The parts' files, as a line for the summary. Empty if there are none.
    [[nodiscard]] std::string parts_written(std::size_t parts) const;

private:
    void protect_allocations() const;
    void write_records(SplitReport const& report, LabelSums const& sums, io::TableRows const& rows,
                       LabelsView fixed);

    SplitArguments const& arguments_;
    std::optional<io::PartsFolder> parts_;
    std::vector<io::Path> records_;  ///< The copies of the record.
    std::shared_ptr<io::TableFile> table_;
    std::deque<io::OutputFile> files_;  ///< All but the parts.
};

}  // namespace epitome::cli
