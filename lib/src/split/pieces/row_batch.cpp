#include "split/pieces/row_batch.hpp"

#include <algorithm>
#include <cstring>

namespace epitome::detail {
namespace {

/// Calls `copy(field, bytes)` for each field of a row, in the order of its record.
template <class Batch, class Copy>
void for_each_field(RowFormat const& format, Batch& batch, std::size_t row, Copy const& copy) {
    copy(&batch.numbers[row], sizeof(Row));
    copy(&batch.fingerprints[row], sizeof(std::uint64_t));
    if (format.has_groups) {
        copy(&batch.group_keys[row], sizeof(std::uint64_t));
    }
    if (format.has_strata) {
        copy(&batch.strata[row], sizeof(std::int32_t));
    }
    for (auto& target : batch.targets) {
        copy(&target[row], sizeof(double));
    }
    copy(batch.points.row(row).data(), format.features * sizeof(float));
}

}  // namespace

std::size_t RowFormat::record_bytes() const {
    auto one = batch_of(1);
    std::size_t sum = 0;
    for_each_field(*this, one, 0, [&](void const* /*field*/, std::size_t bytes) { sum += bytes; });
    return sum;
}

RowBatch RowFormat::batch_of(std::size_t rows) const {
    RowBatch batch;
    batch.points = Matrix<float>(rows, features);
    batch.strata.resize(has_strata ? rows : 0);
    batch.targets.assign(targets, std::vector<double>(rows));
    batch.numbers.resize(rows);
    batch.fingerprints.resize(rows);
    batch.group_keys.resize(has_groups ? rows : 0);
    return batch;
}

void RowFormat::write(RowBatch const& batch, std::size_t row, std::string& record) const {
    char* next = record.data();
    for_each_field(*this, batch, row, [&](void const* field, std::size_t bytes) {
        std::memcpy(next, field, bytes);
        next += bytes;
    });
}

RowBatch RowFormat::read(std::string_view records) const {
    std::size_t const size = record_bytes();
    // A row's number is in the high half, and its record's in the low half.
    std::vector<std::uint64_t> order(records.size() / size);
    for (std::size_t i = 0; i < order.size(); ++i) {
        Row number = 0;
        std::memcpy(&number, &records[i * size], sizeof number);
        order[i] = std::uint64_t{number} << 32 | i;
    }
    if (!std::ranges::is_sorted(order)) {
        std::ranges::stable_sort(order);  // The records come in sorted runs, which suits a merge.
    }
    auto batch = batch_of(order.size());
    for (std::size_t row = 0; row < order.size(); ++row) {
        char const* next = &records[static_cast<std::uint32_t>(order[row]) * size];
        for_each_field(*this, batch, row, [&](void* field, std::size_t bytes) {
            std::memcpy(field, next, bytes);
            next += bytes;
        });
    }
    batch.groups = codes_by_appearance(batch.group_keys);
    return batch;
}

}  // namespace epitome::detail
