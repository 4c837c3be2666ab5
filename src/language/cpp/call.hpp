// Calls a C++ function. Each argument is read as the type that its parameter has.

namespace fairmark {

// The case's argument cannot have the parameter's type.
struct Misfit {};

template <class T> void read(T &value);

inline void expect(const std::string &tags)
{
    if (tags.find(fairmark_next_tag()) == std::string::npos)
        throw Misfit();
}

inline long long read_count(const std::string &tags)
{
    expect(tags);
    return fairmark_read_integer();
}

inline char *read_chars()
{
    expect("s");
    return fairmark_read_string();
}

inline void read_as(char &letter, Rank<9>)
{
    if (fairmark_next_tag() != 's') {
        letter = static_cast<char>(read_count("c"));
        return;
    }
    const char *text = read_chars();
    if (fairmark_count(text) != 1)
        throw Misfit();
    letter = text[0];
}

template <class T>
If<std::is_integral<T>::value || std::is_enum<T>::value> read_as(T &number, Rank<8>)
{
    long long given = read_count("ibc");
    number = static_cast<T>(given);
    if (static_cast<long long>(number) != given)
        throw Misfit();
}

template <class T> If<std::is_floating_point<T>::value> read_as(T &number, Rank<8>)
{
    expect("if");
    number = static_cast<T>(fairmark_read_real());
}

// std::string and std::string_view
template <class T>
auto read_as(T &text, Rank<8>) -> decltype(void(T::traits_type::length(text.data())))
{
    const char *chars = read_chars();
    text = T(chars, fairmark_count(chars));
}

template <class T> auto read_as(T *&pointer, Rank<8>) -> decltype(void(new T()))
{
    typedef typename std::remove_const<T>::type Item;
    if (fairmark_next_tag() == 'n') {
        fairmark_read_integer();
    } else if (std::is_same<Item, char>::value && fairmark_next_tag() == 's') {
        pointer = static_cast<T *>(static_cast<void *>(read_chars()));
    } else {
        long long count = read_count("lt");
        Item *items = static_cast<Item *>(fairmark_array(count, sizeof(Item)));
        for (long long index = 0; index < count; index++) {
            ::new (static_cast<void *>(items + index)) Item();
            fairmark::read(items[index]);
        }
        pointer = items;
    }
}

// A row of a two-dimensional array.
template <class T, std::size_t Size> void read_as(T (&items)[Size], Rank<9>)
{
    long long count = read_count("lt");
    if (count > static_cast<long long>(Size))
        throw Misfit();
    for (long long index = 0; index < count; index++)
        fairmark::read(items[index]);
}

template <class T> auto read_as(T &map, Rank<7>) -> decltype(void(sizeof(typename T::mapped_type)))
{
    for (long long left = read_count("d"); left > 0; left--) {
        std::pair<typename T::key_type, typename T::mapped_type> entry;
        fairmark::read(entry.first);
        fairmark::read(entry.second);
        map.insert(entry);
    }
}

template <class T> auto read_as(T &pair, Rank<7>) -> decltype(void(sizeof(typename T::first_type)))
{
    if (read_count("lt") != 2)
        throw Misfit();
    fairmark::read(pair.first);
    fairmark::read(pair.second);
}

template <class T>
auto read_as(T &optional, Rank<7>) -> decltype(void(optional.has_value()), void(optional.emplace()))
{
    fairmark_next_tag() == 'n' ? void(fairmark_read_integer()) : fairmark::read(optional.emplace());
}

// A vector, a list, a deque or a set.
template <class T>
auto read_as(T &items, Rank<6>)
    -> decltype(void(items.insert(items.end(), typename T::value_type())))
{
    for (long long left = read_count("lte"); left > 0; left--) {
        typename T::value_type item{};
        fairmark::read(item);
        items.insert(items.end(), item);
    }
}

// std::array
template <class T> auto read_as(T &items, Rank<5>) -> decltype(void(items.fill(items[0])))
{
    if (read_count("lt") != static_cast<long long>(items.size()))
        throw Misfit();
    for (auto &item : items)
        fairmark::read(item);
}

template <class T> void read_as(T &, Rank<0>) { throw Misfit(); }

template <class T> void read(T &value) { read_as(value, Best()); }

template <class T> std::string json_of(T &value)
{
    fairmark::write(value);
    std::string json = fairmark_written();
    fairmark_discard();
    return json;
}

template <class... Types> struct Unread {};

// An argument that the function left alone is reported as the case gave it, whatever type it took.
template <class Function, class... Arguments>
void read_and_call(Function function, Unread<>, Arguments &...arguments)
{
    const std::string before[] = {json_of(arguments)..., ""};
    try {
        function(arguments...), Show();
    } catch (...) {
        raised();
    }
    std::string result = *fairmark_written() ? fairmark_written() : "\"returned\": null";
    fairmark_discard();
    const std::string after[] = {json_of(arguments)..., ""};
    fairmark_write((result + ", \"arguments\": [").c_str());
    for (std::size_t index = 0; index != sizeof...(arguments); index++) {
        const char *as_given = fairmark_read_string();
        fairmark_write(index ? "," : "");
        fairmark_write(before[index] == after[index] ? as_given : after[index].c_str());
    }
    fairmark_write("]");
}

template <class Function, class Next, class... Later, class... Arguments>
void read_and_call(Function function, Unread<Next, Later...>, Arguments &...arguments)
{
    typename std::remove_cv<typename std::remove_reference<Next>::type>::type argument{};
    fairmark_next_argument();
    fairmark::read(argument);
    read_and_call(function, Unread<Later...>(), arguments..., argument);
}

template <std::size_t Count, class Result, class... Parameters>
If<sizeof...(Parameters) == Count> call(Result (*function)(Parameters...), const char *misfit)
{
    try {
        read_and_call(function, Unread<Parameters...>());
    } catch (Misfit) {
        fairmark_write("\"missing\": ");
        write_text(misfit);
    }
    send();
}

} // namespace fairmark
