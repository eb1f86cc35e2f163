#include "io/record_file.hpp"

#include <fmt/format.h>

#include "epitome/core/version.hpp"
#include "io/labels_file.hpp"

#include <nlohmann/json.hpp>

namespace epitome::io {
namespace {

using RecordJson = nlohmann::ordered_json;

constexpr char const* design_format = "epitome-design";
constexpr char const* sample_format = "epitome-sample";

OptionValue option_value_of(nlohmann::json const& json) {
    if (json.is_boolean()) {
        return json.get<bool>();
    }
    if (json.is_number()) {
        return json.is_number_unsigned() ? OptionValue(json.get<std::uint64_t>())
                                         : json.get<double>();
    }
    if (!json.is_array()) {
        return json.get<std::string>();
    }
    if (!json.empty() && json.front().is_number()) {
        return json.get<std::vector<double>>();
    }
    return json.get<std::vector<std::string>>();
}

/// Shows `field` each key that every record of the kind has, with its member.
template <class Record, class Field>
void for_each_field(Record& record, Field const& field) {
    if constexpr (std::same_as<Record const, SampleRecord const>) {
        field("frame_rows", record.sample.frame_rows);
        field("columns", record.sample.columns);
        field("bytes", record.bytes);
        field("has_drawn_seed", record.has_drawn_seed);
        field("rows", record.sample.rows);
        field("probabilities", record.sample.probabilities);
    } else {
        field("version", record.version);
        field("method", record.method);
        field("seed", record.seed);
        field("part_names", record.part_names);
        field("extended", record.is_extension);
        field("rows", record.rows);
        field("columns", record.columns);
        field("checksum", record.checksum);
    }
}

template <class Record>
RecordJson json_of_record(Record const& record, char const* format) {
    RecordJson json = {
        {"format", format}, {"version", version()}, {"options", RecordJson::object()}};
    for (auto const& [name, value] : record.options) {
        json["options"][name] =
            std::visit([](auto const& plain) { return RecordJson(plain); }, value);
    }
    for_each_field(record, [&](char const* key, auto const& member) { json[key] = member; });
    return json;
}

/// `read_more` takes the keys that only some records have. `kind` is for the refusal.
template <class Record, class ReadMore>
Record parse_as(std::string_view text, char const* format, Message const& kind,
                ReadMore const& read_more) {
    auto const stay_shallow = [&](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
        constexpr int deepest = 8;
        return depth <= deepest ? true : throw InputError(kind + ": it is nested too deeply");
    };
    try {
        auto const json = nlohmann::json::parse(text, stay_shallow);
        if (json.at("format") != format) {
            throw InputError(kind + ": its format has another name");
        }
        Record record;
        for_each_field(record, [&](char const* key, auto& member) { json.at(key).get_to(member); });
        for (auto const& option : json.at("options").items()) {
            record.options[option.key()] = option_value_of(option.value());
        }
        read_more(json, record);
        return record;
    } catch (nlohmann::json::exception const& error) {
        throw InputError(kind + ": " + error.what());
    }
}

template <class Record>
std::optional<Record> peek_with(Record (*read)(Path const&), Path const& path) {
    Peek const peek;
    try {
        return has_contents(path) ? std::optional(read(path)) : std::nullopt;
    } catch (InputError const&) {
        return std::nullopt;
    }
}

}  // namespace

std::string record_text(SampleRecord const& record) {
    return json_of_record(record, sample_format)
               .dump(-1, ' ', false, RecordJson::error_handler_t::replace) +
           "\n";
}

std::string record_text(DesignRecord const& record) {
    auto json = json_of_record(record, design_format);
    if (record.baseline) {
        // This kind of object searches its keys at each insertion, unless it is made at once.
        json["baseline"] = RecordJson::object_t(record.baseline->begin(), record.baseline->end());
        json["blank"] = record.blank;
        json["labels"] = record.labels;
        json["places"] = record.places;
        json["allocation"] = record.is_allocation;
    }
    for (auto const& step : record.steps) {
        json["steps"].push_back(
            {{"seed", step.seed}, {"rows", step.rows}, {"arrivals", step.arrivals}});
    }
    return json.dump(2, ' ', false, RecordJson::error_handler_t::replace) + "\n";
}

DesignRecord parse_record(std::string_view text, std::string const& name) {
    Message const kind(
        {name}, "this is not a record of a design, as a split writes with " + mention("record"));
    return parse_as<DesignRecord>(
        text, design_format, kind, [](nlohmann::json const& json, DesignRecord& record) {
            if (json.contains("baseline")) {
                json.at("baseline").get_to(record.baseline.emplace());
                json.at("blank").get_to(record.blank);
                json.at("labels").get_to(record.labels);
                record.places = json.value("places", record.places);
                json.at("allocation").get_to(record.is_allocation);
            }
            for (auto const& step : json.value("steps", nlohmann::json::array())) {
                record.steps.push_back({step.at("seed"), step.at("rows"), step.at("arrivals")});
            }
        });
}

SampleRecord read_sample_record(Path const& path) {
    return parse_as<SampleRecord>(read_text(path), sample_format,
                                  {{path.string()}, "this is not the record of a sample"},
                                  [](auto const&...) {});
}

DesignRecord read_record(Path const& path) {
    return parse_record(read_text(path), path.string());
}

Path record_beside(Path const& file) {
    std::error_code ignored;
    bool const is_stream = file.empty() || file == "-" || is_other(file, ignored) ||
                           file.native().starts_with("/dev/fd/") ||
                           file.native().starts_with("/dev/std") ||
                           file.native().starts_with("/proc/");
    return is_stream ? Path() : Path(file.native() + ".record.json");
}

bool has_contents(Path const& file) {
    std::error_code ignored;
    return !record_beside(file).empty() && is_regular_file(file, ignored) &&
           file_size(file, ignored) > 0;
}

std::optional<DesignRecord> peek_at_record(Path const& path) {
    return peek_with(read_record, path);
}

std::optional<SampleRecord> peek_at_sample_record(Path const& path) {
    return peek_with(read_sample_record, path);
}

std::optional<DesignRecord> find_record(Path const& labels, std::string const& column,
                                        std::vector<Message>& warnings,
                                        std::vector<Path> other_places) {
    if (!has_contents(labels)) {
        return std::nullopt;
    }
    auto const beside = record_beside(labels);
    other_places.insert(other_places.begin(), beside);
    for (auto const& place : other_places) {
        if (auto record = peek_at_record(place); record && has_labels_of(labels, column, *record)) {
            return record;
        }
    }
    if (has_contents(beside)) {
        warnings.emplace_back(
            Location{beside.string()},
            fmt::format(
                "this is not the record of {} as that file is now, so its design is not used",
                labels.string()));
    }
    return std::nullopt;
}

std::optional<DesignRecord> record_before_edits(Path const& labels,
                                                std::vector<Message>& warnings) {
    auto record = peek_at_record(record_beside(labels));
    if (!record || record->is_allocation) {
        return std::nullopt;
    }
    record->places.clear();
    warnings = {Message({labels.string()},
                        fmt::format("these labels have changed since {} was written. Its design "
                                    "still applies, unless you remove it",
                                    record_beside(labels).string()))};
    return record;
}

bool are_of_one_split(DesignRecord const& one, DesignRecord const& other) {
    return one.seed == other.seed && one.checksum == other.checksum && one.labels == other.labels;
}

void refuse_to_replace_allocation(Path const& file) {
    throw InputError(
        {file.string()},
        "this file exists, and an allocation is never replaced. To add rows to it, give " +
            mention("extend") + "; to start another, name another file");
}

void protect_record(Path const& path, bool is_allocation, DesignRecord const* earlier) {
    auto const stored = peek_at_record(path);
    bool const is_extended = stored && earlier != nullptr && are_of_one_split(*stored, *earlier);
    if (!is_extended && (is_allocation ? has_contents(path) : stored && stored->is_allocation)) {
        refuse_to_replace_allocation(path);
    }
}

}  // namespace epitome::io
