/// The cosine metric. Between rows of length 1, the Euclidean distance grows with the angle alone.
#pragma once

#include <span>

#include "epitome/table/encoding.hpp"
#include "table/column_encoder.hpp"

namespace epitome::detail {

/// Encodes a standardised table anew: all its columns go through `restore`, and then comes
/// `finish`.
class CosineEncoder {
public:
    /// `starts` has the first feature of each column.
    CosineEncoder(EncodedTable& table, std::span<std::size_t const> starts);

    /// Puts back a column's weighted values. A missing cell counts as the column's mean, and a
    /// level of text as 0 or 1.
    void restore(std::size_t column, Slice slice);

    /// Scales each row to length 1, unless it is all zeros. Then it centres the features and
    /// divides them by one common deviation, which changes no ratio of distances.
    void finish();

private:
    EncodedTable& table_;
    std::span<std::size_t const> starts_;
    double unit_ = 0;  ///< Values are divided by this, so that a float can hold them.
};

}  // namespace epitome::detail
