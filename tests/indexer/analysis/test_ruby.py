import pytest

from tests.indexer.analysis.marked import check, symbols


def test_constants_are_found_by_nesting_then_ancestors_then_at_the_top():
    check("""
--- lib/shop/cart.rb
module Shop
  class Base
    LIMIT = 3
  end
  class Item; end
  class Cart < Base
  end
end
--- lib/item.rb
class Item; end
--- app/admin/orders.rb
class Admin::Orders; end
class Shop::Cart #> references app.admin.orders.Shop
  def add
    Item.new #> calls lib.item.Item
    Shop::Item.new #> calls lib.shop.cart.Shop.Item, references app.admin.orders.Shop
    Admin::Orders.new #> calls app.admin.orders.Orders
    LIMIT #> references lib.shop.cart.Shop.Base.LIMIT
  end
end
module Shop
  def self.item = Item.new #> calls lib.shop.cart.Shop.Item
end
""")


def test_methods_are_found_through_prepended_included_and_extended_modules():
    check("""
--- a.rb
module Loud
  def run = super
  def shout = volume #> calls a.Job.volume
end
module Quiet
  def run; end
end
class Base
  def self.build = new #> calls a.Base
  def run; end
end
class Job < Base #> inherits a.Base
  prepend Loud #> inherits a.Loud
  extend Quiet #> inherits a.Quiet
  def volume; end
  def run #> overrides a.Base.run
    super #> calls a.Base.run
    shout #> calls a.Loud.shout
  end
end
--- b.rb
Job.run #> calls a.Quiet.run
Job.build.run #> calls a.Base.build, calls a.Loud.run
""")


def test_a_class_and_its_instances_have_separate_methods():
    check("""
--- a.rb
class Job
  class << self
    attr_accessor :queue
    def all = queue #> calls a.Job.queue
  end
  def again
    self.class.all #> calls a.Job.all
    self.class.queue = 1 #> calls a.Job.queue
    self.class.new.again #> calls a.Job, calls a.Job.again
  end
end
module Text
  module_function
  def slug; end
end
Job.again
Text.slug #> calls a.Text.slug
""")


def test_receivers_come_from_callers_fields_blocks_and_containers():
    check("""
--- a.rb
class Item
  def price; end
end
class Other
  def price; end
end
class Cart
  attr_reader :items
  def initialize(first, spare: nil)
    @items = []
    @items << first
    spare.price #> calls a.Other.price
  end
  def each_item
    yield @items.first
  end
  def total = items.map(&:price) #> calls a.Cart.items, calls a.Item.price
  # @param thing [Other] what to weigh
  def weigh(thing, unknown)
    thing.price #> calls a.Other.price
    unknown.price #> calls? a.Item.price, calls? a.Other.price
    unknown.price if unknown.is_a?(Item) #> calls a.Item.price
  end
end
--- b.rb
cart = Cart.new(Item.new, spare: Other.new) #> calls a.Cart, calls a.Item, calls a.Other
cart.each_item { |item| item.price } #> calls a.Cart.each_item, calls a.Item.price
price = 1
price
"text".price
""")


def test_a_block_that_is_evaluated_in_an_object_calls_that_object():
    check("""
--- a.rb
class Builder
  def initialize(&block) = instance_eval(&block)
  def mount; end
end
Builder.new do #> calls a.Builder
  mount #> calls a.Builder.mount
end
""")


def test_aliases_structs_and_send():
    check("""
--- a.rb
Point = Struct.new(:x) do
  def norm = x #> calls a.x
  alias size norm
end
point = Point.new #> calls a.Point
point.size #> calls a.size, calls a.norm
point.send(:norm) #> calls a.norm
""")


def test_rails_models_concerns_and_callbacks():
    check("""
--- app/models.rb
module Searchable
  class_methods do
    def search; end
  end
end
class Category < ActiveRecord::Base
  def title; end
end
class Post < ActiveRecord::Base
  include Searchable
  has_many :categories
  belongs_to :main, class_name: "Category"
  delegate :title, to: :main #> calls app.models.Category.title
  scope :recent, -> { order(:id) }
  before_save :tidy, if: :dirty? #> calls app.models.Post.tidy, calls app.models.Post.dirty?
  def tidy
    categories #> calls app.models.Post.categories
      .first.title #> calls app.models.Category.title
  end
  def dirty?; end
end
--- app/use.rb
Post.search #> calls app.models.Searchable.search
Post.where(a: 1).recent.each { _1.tidy } #> calls app.models.Post.recent, calls app.models.Post.tidy
Post.find(1).title #> calls app.models.Post.title
""")


def test_specs_see_the_helpers_and_hooks_of_the_groups_around_them():
    check("""
--- lib/cart.rb
class Cart
  def total; end
end
--- spec/helper.rb
require "cart" #> imports lib.cart
module Login
  def sign_in; end
end
RSpec.configure { |config| config.include Login }
--- spec/a_spec.rb
require_relative "helper" #> imports spec.helper
RSpec.describe Cart do
  let(:cart) { described_class.new } #> calls lib.cart.Cart
  before { @other = cart } #> calls spec.a_spec.cart
  context "when empty" do
    it "adds up" do #> uses_fixture spec.a_spec.before
      sign_in #> calls spec.helper.Login.sign_in
      @other.total #> calls lib.cart.Cart.total
      create(:cart).total #> calls lib.cart.Cart.total
    end
  end
end
RSpec.describe Cart do
  it { subject.total } #> calls lib.cart.Cart.total
  context "with a subject of its own" do
    it { subject.total } #> calls spec.a_spec.subject, calls? lib.cart.Cart.total
    subject { Object.const_get(name) }
  end
end
describe "another" do
  it("has no cart") { cart }
end
""")


def test_each_application_of_a_repository_has_its_own_classes():
    check("""
--- one/app/user.rb
class User; def name; end; end
--- two/app/user.rb
class User; def name; end; end
--- two/app/page.rb
User.new.name #> calls two.app.user.User, calls two.app.user.User.name
""")


@pytest.mark.parametrize(
    ("source", "name", "signature"),
    [
        ("# Adds.\ndef test_add(a)\n  1\nend", "a.test_add", "def test_add(a)"),
        ("# Adds.\nit 'adds up' do\n  1\nend", "a.adds up", "it 'adds up' do"),
        ("# Adds.\nscenario 'pays' do\n  1\nend", "a.pays", "scenario 'pays' do"),
    ],
)
def test_tests_have_signatures_docs_and_marks(source, name, signature):
    found = symbols(f"--- a.rb\n{source}\n")[name]
    assert (found.signature, found.doc, found.is_test) == (signature, "Adds.", True)
