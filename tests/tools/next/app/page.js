import { validate } from "netvet";

export default async function ServerComponent({ searchParams }) {
  const { input } = await searchParams;
  return <output>{validate(input).findings[0].rule}</output>;
}
