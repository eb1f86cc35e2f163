/// The files that `epitome split` writes. All are on disk before the first gets its name.
#pragma once

#include <optional>
#include <vector>

#include "io/parts_folder.hpp"
#include "table_commands.hpp"

namespace epitome::cli {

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

    /// The parts' files, as a line for the summary. Empty if there are none.
    [[nodiscard]] std::string parts_written(std::size_t parts) const;

private:
    void protect_allocations() const;
    [[nodiscard]] std::string record_text(SplitReport const& report, io::RowParts const& parts,
                                          io::TableRows const& rows, LabelsView fixed) const;

    SplitArguments const& arguments_;
    std::optional<io::PartsFolder> parts_;
    std::vector<io::Path> records_;  ///< The copies of the record.
    std::shared_ptr<io::TableFile> table_;
};

}  // namespace epitome::cli
