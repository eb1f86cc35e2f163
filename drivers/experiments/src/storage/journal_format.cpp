#include "storage/journal_format.hpp"

#include <limits>
#include <map>
#include <type_traits>

#include <fmt/format.h>

#include "core/ensure.hpp"
#include "core/text.hpp"
#include "system/checksum.hpp"
#include "system/raw_bytes.hpp"

namespace epitome::experiments::journal_format {
namespace {

/// Fills in the head for which `record` has left room before its payload.
void seal(std::string& record) {
    auto const payload = std::string_view(record).substr(record_head_bytes);
    ensure(payload.size() <= max_payload_bytes, "a journal record can be read back");
    std::string head(marker);
    put(head, static_cast<std::uint32_t>(payload.size()));
    put(head, checksum(payload));
    std::ranges::copy(head, record.begin());
}

/// A row of version 1 lacks the last value, which is the peak memory.
std::vector<double> widened(ByteReader& reader, std::size_t rows, std::size_t row_width) {
    std::vector<double> values;
    for (std::size_t i = 1; i <= rows * row_width; ++i) {
        values.push_back(i % row_width == 0 ? std::numeric_limits<double>::quiet_NaN()
                                            : reader.take<double>());
    }
    return values;
}

}  // namespace

std::string encode_start(Manifest const& manifest) {
    std::string record(record_head_bytes, '\0');
    for_each_field(manifest, format_version, [&](char const* name, auto const& field) {
        put_text(record, name);
        put_text(record, fmt::to_string(field));
    });
    seal(record);
    std::string start(signature);
    put(start, format_version);
    return start += record;
}

void encode_record(std::string& record, parallel::Results const& results, double seconds) {
    record.assign(record_head_bytes, '\0');
    put(record, seconds);
    put(record, static_cast<std::uint32_t>(results.tasks.size()));
    put(record, static_cast<std::uint32_t>(results.failures.size()));
    put_all(record, results.tasks);
    put_all(record, results.values);
    for (auto const& failure : results.failures) {
        put(record, failure.task);
        put_text(record, failure.message);
    }
    for (auto const& attachment : results.attachments) {
        put(record, attachment.task);
        put_text(record, attachment.bytes);
    }
    seal(record);
}

Manifest decode_manifest(std::string_view payload, std::uint32_t version) {
    std::map<std::string_view, std::string_view> texts;
    for (ByteReader reader(payload); !reader.is_at_end();) {
        auto const name = reader.take_text();
        texts[name] = reader.take_text();
    }
    Manifest manifest;
    for_each_field(manifest, version, [&]<class Field>(char const* name, Field& field) {
        if constexpr (std::is_integral_v<Field>) {
            field = parse_integer(texts.at(name)).value_or(0);
        } else {
            field = texts.at(name);
        }
    });
    return manifest;
}

double decode_results(std::string_view payload, std::uint32_t version, std::size_t row_width,
                      parallel::Results& results) {
    ByteReader reader(payload);
    auto const seconds = reader.take<double>();
    auto const rows = reader.take<std::uint32_t>();
    auto const failures = reader.take<std::uint32_t>();
    reader.take_all(results.tasks, rows);
    if (version == 1) {
        results.values = widened(reader, rows, row_width);
    } else {
        reader.take_all(results.values, rows * row_width);
    }
    results.failures.clear();
    for (std::uint32_t i = 0; i < failures; ++i) {
        auto const task = reader.take<Task>();
        results.failures.push_back({task, std::string(reader.take_text())});
    }
    results.attachments.clear();
    while (!reader.is_at_end()) {
        auto const task = reader.take<Task>();
        results.attachments.push_back({task, std::string(reader.take_text())});
    }
    return seconds;
}

}  // namespace epitome::experiments::journal_format
