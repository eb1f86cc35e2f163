/// The bytes of a file of labels in text or .npy, for any range of its rows.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/labels_file.hpp"

namespace epitome::io {

class LabelRows {
public:
    /// Refers to the parts. `destination` decides the format.
    LabelRows(Path const& destination, RowParts const& parts,
              std::vector<std::string> const& part_names);

    /// `id_heading` is empty if the rows have no IDs.
    [[nodiscard]] std::string head(std::string const& id_heading) const;

    /// `ids` is empty, or starts with those of these rows.
    void append(std::size_t first, std::size_t count, std::span<std::string const> ids,
                std::string& bytes) const;

private:
    RowParts const& parts_;
    bool is_array_;
    char separator_;
    std::vector<std::string>
        cells_;  ///< For no part, and then for each. They start with the separator.
};

}  // namespace epitome::io
