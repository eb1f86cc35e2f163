#include "epitome/jobs/design_record.hpp"

#include <bit>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/random.hpp"
#include "epitome/core/version.hpp"
#include "table/encoding_plan.hpp"

namespace epitome {

DesignRecord record_of(SplitReport const& report, std::uint64_t seed,
                       std::vector<std::string> part_names, OptionValues options) {
    DesignRecord record{.version = std::string(version()),
                        .method = report.method,
                        .seed = seed,
                        .options = std::move(options),
                        .part_names = std::move(part_names),
                        .is_extension = report.rows_kept > 0,
                        .rows = report.table.rows(),
                        .checksum = report.route.in_regions
                                        ? fmt::format("{:016x}", report.table.checksum)
                                        : checksum_of(report.table.encoded)};
    record.options.erase("method");
    record.options.erase("seed");
    for (auto const& column : report.table.encoded.columns) {
        record.columns.push_back(column.name);
    }
    return record;
}

std::string checksum_of(EncodedTable const& table) {
    // A split may have kept these as codes, where a score has their indicators.
    auto const is_left_out = detail::columns_worth_coding(table.columns, table.points.rows());
    std::uint64_t sum = 0;
    for (std::size_t row = 0; row < table.points.rows(); ++row) {
        std::uint64_t hash = derive_key(table.groups.empty() ? 0 : table.groups[row],
                                        table.strata.empty() ? 0 : table.strata[row]);
        for (std::size_t j = 0; j < table.features.size(); ++j) {
            if (!is_left_out[table.features[j].column]) {
                hash = derive_key(hash, std::bit_cast<std::uint32_t>(table.points(row, j) + 0.0F));
            }
        }
        sum += hash;
    }
    return fmt::format("{:016x}", sum);
}

void restore(DesignRecord const& record, Options const& options, OptionValues const& given) {
    auto values = record.options;
    values["method"] = record.method;
    values["seed"] = record.seed;
    for (auto const& option : options) {
        auto const recorded = values.find(option.name);
        if (recorded == values.end() || given.contains(option.name)) {
            continue;
        }
        if (static_cast<OptionType>(recorded->second.index()) != option.type()) {
            throw InputError("in the record, " + mention(option.name) + " must be " +
                             option.expected());
        }
        option.set(recorded->second);
        if (option.item_names != nullptr) {
            *option.item_names = record.part_names;
        }
    }
}

}  // namespace epitome
