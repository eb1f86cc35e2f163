#include "data_set.hpp"

#include <array>

namespace epitome::hdf5 {
namespace {

Handle open_with_cache(hid_t file, std::string const& path) {
    // A block of rows touches a band of chunks, which must not be unpacked anew for each block.
    constexpr std::size_t cache_slots = 10'007;
    constexpr std::size_t cache_bytes = std::size_t{128} << 20;
    Handle const access(H5Pcreate(H5P_DATASET_ACCESS));
    checked(H5Pset_chunk_cache(access, cache_slots, cache_bytes, 1.0));
    return Handle(H5Dopen2(file, path.c_str(), access));
}

Handle space_of(std::vector<hsize_t> shape, std::size_t rows) {
    shape.front() = rows;
    return Handle(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

Handle create(hid_t file, std::string const& path, DataSet const& model, std::size_t rows) {
    Handle const links(H5Pcreate(H5P_LINK_CREATE));
    checked(H5Pset_create_intermediate_group(links, 1));
    Handle const type(H5Tcopy(model.type()));  // A type with a name cannot leave its file.
    return Handle(H5Dcreate2(file, path.c_str(), type, space_of(model.shape(), rows), links,
                             H5P_DEFAULT, H5P_DEFAULT));
}

std::vector<hsize_t> shape_of(hid_t set) {
    Handle const space(H5Dget_space(set));
    std::vector<hsize_t> shape(checked(H5Sget_simple_extent_ndims(space)));
    checked(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
    return shape;
}

}  // namespace

DataSet::DataSet(Handle set) : set_(std::move(set)), shape_(shape_of(set_)) {}

DataSet::DataSet(hid_t file, std::string const& path) : DataSet(open_with_cache(file, path)) {}

DataSet::DataSet(hid_t file, std::string const& path, DataSet const& model, std::size_t rows)
    : DataSet(create(file, path, model, rows)) {}

DataSet::Spaces DataSet::select_rows(std::size_t first, std::size_t count) const {
    Spaces spaces{space_of(shape_, count), Handle(H5Dget_space(set_))};
    hsize_t const start[] = {first, 0};
    hsize_t const size[] = {count, columns()};
    checked(H5Sselect_hyperslab(spaces.file, H5S_SELECT_SET, start, nullptr, size, nullptr));
    return spaces;
}

std::string DataSet::missing_filter() const {
    Handle const creation(H5Dget_create_plist(set_));
    for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
        std::array<char, 64> name{};
        auto const filter = H5Pget_filter2(creation, static_cast<unsigned>(i), nullptr, nullptr,
                                           nullptr, name.size() - 1, name.data(), nullptr);
        if (H5Zfilter_avail(filter) <= 0) {
            return name.front() != 0 ? name.data() : std::to_string(filter);
        }
    }
    return {};
}

void DataSet::read(std::size_t first, std::size_t count, hid_t memory_type, void* items) const {
    auto const spaces = select_rows(first, count);
    checked(H5Dread(set_, memory_type, spaces.memory, spaces.file, H5P_DEFAULT, items));
}

void DataSet::write(std::size_t first, std::size_t count, hid_t memory_type,
                    void const* items) const {
    auto const spaces = select_rows(first, count);
    checked(H5Dwrite(set_, memory_type, spaces.memory, spaces.file, H5P_DEFAULT, items));
}

void DataSet::append(std::size_t count, hid_t memory_type, void const* items) {
    shape_.front() += count;
    checked(H5Dset_extent(set_, shape_.data()));
    write(rows() - count, count, memory_type, items);
}

RowBuffer::RowBuffer(DataSet const& set, std::size_t first, std::size_t count, hid_t memory_type)
    : type_(memory_type),
      space_(space_of(set.shape(), count)),
      row_size_(set.columns() * H5Tget_size(memory_type)),
      bytes_(count * row_size_, '\0') {
    set.read(first, count, memory_type, bytes_.data());
}

RowBuffer::~RowBuffer() {
#if H5_VERSION_GE(1, 12, 0)
    H5Treclaim(type_, space_, H5P_DEFAULT, bytes_.data());
#else
    H5Dvlen_reclaim(type_, space_, H5P_DEFAULT, bytes_.data());
#endif
}

std::vector<std::string> data_sets_in(hid_t file) {
    std::vector<std::string> paths;
    auto const keep_data_set = [](hid_t root, char const* name, H5L_info_t const* link,
                                  void* kept) {
        if (link->type == H5L_TYPE_HARD) {
            hid_t const object = H5Oopen(root, name, H5P_DEFAULT);
            if (H5Iget_type(object) == H5I_DATASET) {
                static_cast<std::vector<std::string>*>(kept)->emplace_back("/").append(name);
            }
            H5Oclose(object);
        }
        return herr_t{0};
    };
    checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, keep_data_set, &paths));
    return paths;
}

}  // namespace epitome::hdf5
