import pytest
from fixtures.gedcom import Gedcom


@pytest.fixture(scope="session")
def read_gedcom():
    return Gedcom


@pytest.fixture(params=["gedcom", "gedcom7"])
def version(request):
    return request.param


@pytest.fixture(scope="session")
def reeds():
    return """
{Number:1}. {Name:Ezra Reed}, b. {Birth.Date:11 Feb. 1743/4}, at {Birth.Place:Åsby}, a {Occupation:cooper}; m. {Marriage.Date:1766}, {Marriage.Spouse.Name:Mary Ash}; m. 2d, {Marriage[2].Spouse.Name:Ruth Hale}, dau. of {Marriage[2].Spouse.Parent.Name:Amos Hale} and {Marriage[2].Spouse.Parent[2].Name:Lydia Oakes}.
Children by Mary Ash:
    {ChildNumber:i}. {Name:Samuel Holden}, b. {Birth.Date:1767}, d. {Death.Date:abt. 1830}.
    {ChildNumber:ii}. {Name:Hannah}, bapt. {Baptism.Date:May 3, 1769}.
Children by Ruth Hale:
    {ChildNumber:iii}. {Name:Caleb}, b. {Birth.Date:July 1780}.
{Name:Samuel Holden Reed}, son of {Parent.Name:Ezra Reed} and {Parent[2].Name:Mary Ash}, b. {Birth.Date:Apr. 9, 1767}, lived at {Residence:Eastwick}; m. {Marriage.Spouse.Name:Patience Quill}.
"""  # noqa: E501
