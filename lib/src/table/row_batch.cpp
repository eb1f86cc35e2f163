#include "table/row_batch.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "epitome/core/random.hpp"

namespace epitome::detail {
namespace {

/// One list of a batch.
struct Field {
    char* data;
    std::size_t bytes;  ///< For each row.

    [[nodiscard]] char* at(std::size_t row) const { return data + row * bytes; }
};

/// The lists in the order of a record, which starts with the row's number. Only a caller that may
/// change the batch writes to them.
std::vector<Field> fields_of(RowFormat const& format, RowBatch const& batch) {
    std::vector<Field> fields;
    auto const add = [&](auto const& list, std::size_t entries) {
        if (entries > 0) {
            fields.push_back({const_cast<char*>(reinterpret_cast<char const*>(list.data())),
                              entries * sizeof list[0]});
        }
    };
    add(batch.numbers, 1);
    add(batch.points().values(), format.features);
    add(batch.fingerprints, format.has_fingerprints);
    add(batch.keys, format.has_keys);
    add(batch.groups, format.has_groups);
    add(batch.links, format.links);
    add(batch.strata, format.has_strata);
    add(batch.fixed, format.has_fixed);
    add(batch.order, format.has_order);
    add(batch.texts.values(), format.texts);
    for (std::size_t t = 0; t < format.targets; ++t) {
        add(batch.targets[t], 1);
    }
    return fields;
}

/// A copy of a known length is a single instruction.
void copy_field(char* to, char const* from, std::size_t bytes) {
    if (bytes == 4) {
        std::memcpy(to, from, 4);
    } else if (bytes == 8) {
        std::memcpy(to, from, 8);
    } else {
        std::memcpy(to, from, bytes);
    }
}

}  // namespace

std::uint64_t RowBatch::group_of(std::size_t i) const {
    return groups.empty() ? derive_key(0, numbers[i]) : groups[i];
}

RowBatch RowFormat::batch_of(std::size_t rows) const {
    RowBatch batch{.numbers = std::vector<Row>(rows), .own_points = {rows, features}};
    batch.fingerprints.resize(has_fingerprints ? rows : 0);
    batch.keys.resize(has_keys ? rows : 0);
    batch.groups.resize(has_groups ? rows : 0);
    batch.links.resize(links * rows);
    batch.strata.resize(has_strata ? rows : 0);
    batch.fixed.resize(has_fixed ? rows : 0);
    batch.order.resize(has_order ? rows : 0);
    batch.texts = {rows, texts};
    for (std::size_t t = 0; t < targets; ++t) {
        batch.targets.emplace_back(rows);
    }
    return batch;
}

RowBatch RowFormat::gather(RowBatch const& batch, std::span<Row const> places) const {
    auto some = batch_of(places.size());
    auto const from = fields_of(*this, batch);
    auto const to = fields_of(*this, some);
    std::vector<Row> starts;
    for (Row i = 0; i < places.size(); ++i) {
        if (i == 0 || places[i] != places[i - 1] + 1) {
            starts.push_back(i);
        }
    }
    starts.push_back(places.size());
    for (std::size_t f = 0; f < to.size(); ++f) {
        constexpr std::size_t lookahead = 16;
        Field const source = from[f];
        for (std::size_t run = 0; run + 1 < starts.size(); ++run) {
            std::size_t const i = starts[run];
            __builtin_prefetch(source.at(places[std::min(i + lookahead, places.size() - 1)]));
            copy_field(to[f].at(i), source.at(places[i]), (starts[run + 1] - i) * source.bytes);
        }
    }
    return some;
}

std::size_t RowFormat::record_bytes() const {
    std::size_t sum = 0;
    for (Field const& field : fields_of(*this, batch_of(0))) {
        sum += field.bytes;
    }
    return sum;
}

void RowFormat::write(RowBatch const& batch,
                      std::function<char*(std::size_t)> const& room_for) const {
    auto const fields = fields_of(*this, batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
        char* next = room_for(i);
        for (std::size_t f = 0; next != nullptr && f < fields.size(); next += fields[f++].bytes) {
            copy_field(next, fields[f].at(i), fields[f].bytes);
        }
    }
}

RowBatch RowFormat::read(std::span<char const* const> records) const {
    // A row's number is in the high half, and its record's in the low half.
    std::vector<std::uint64_t> order(records.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        Row number = 0;
        std::memcpy(&number, records[i], sizeof number);
        order[i] = std::uint64_t{number} << 32 | i;
    }
    if (!std::ranges::is_sorted(order)) {
        std::ranges::stable_sort(order);  // The records come in sorted runs, which suits a merge.
    }
    auto batch = batch_of(order.size());
    auto const fields = fields_of(*this, batch);
    for (std::size_t i = 0; i < order.size(); ++i) {
        char const* next = records[static_cast<std::uint32_t>(order[i])];
        for (Field const& field : fields) {
            copy_field(field.at(i), std::exchange(next, next + field.bytes), field.bytes);
        }
    }
    return batch;
}

RowBatch RowFormat::read(std::string_view records) const {
    std::size_t const size = record_bytes();
    std::vector<char const*> starts(records.size() / size);
    for (std::size_t i = 0; i < starts.size(); ++i) {
        starts[i] = &records[i * size];
    }
    return read(starts);
}

}  // namespace epitome::detail
