/// The bytes of a file of labels in text or .npy, for any range of its rows.
#pragma once

#include <string>
#include <vector>

#include "io/labels_file.hpp"

namespace epitome::io {

class LabelRows {
public:
    /// Refers to the parts and the rows. `destination` decides the format.
    LabelRows(Path const& destination, RowParts const& parts,
              std::vector<std::string> const& part_names, TableRows const& rows);

    [[nodiscard]] std::string head() const;
    void append(std::size_t first, std::size_t count, std::string& bytes) const;

private:
    RowParts const& parts_;
    TableRows const& rows_;
    bool is_array_;
    char separator_;
    std::vector<std::string>
        cells_;  ///< For no part, and then for each. They start with the separator.
};

}  // namespace epitome::io
